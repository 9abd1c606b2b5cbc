"""One hub, many screens.

A running program has one `Hub`: the session, the bots that it runs, and the log. Each screen has a
`Viewer` of it. The viewer's `Sight` decides what that screen is shown, and the viewer itself
carries out what the screen asks. `ViewerSeats` says which viewer holds which seat, and `HandOver`
whose cards show where people share a screen. All of this runs on the event loop's thread.

After a game, `looking_back` opens a viewer's review, and `retry` shows it a turn again. The hub's
`reviews` and the list of `past` games are worked out by `jobs`, which alone have threads.
"""
