"""Finds the tables on the network, or the reason why none is found.

- `mdns` sends and hears adverts, and `announcer` keeps it going as the network changes.
- `probe` asks one laptop for its key and its greeting.
- `listing` makes the list of tables from the adverts and the greetings.
- `doctor` tries each step in turn to see which one fails, and ends with a `link_test`.
"""
