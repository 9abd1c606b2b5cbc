"""One table, many screens.

A running program has one `Hub`: the session, the bots that it runs, and the log. Each
screen has a `Viewer` of it, which decides what that screen is shown and what it may do.
`ViewerSeats` says which viewer holds which seat, and `HandOver` whose cards show where people share
a screen. Everything here runs on the event loop's thread.
"""
