"""Knows which laptops are at this table, and how to get a message to each of them.

A new link must first pass the `handshake`, in which both ends send a `greeting` and, at a private
table, prove that they know the `password`. The link then belongs to the `mesh`, which sends
heartbeats and messages. The mesh dials the addresses in `contacts`, and uses `relays` between two
laptops that have no link of their own.
"""
