"""Seats in a browser. Nothing here is imported before somebody is invited.

A `Site` joins the parts. `Server` lets through only what has the right link, and `Files` answers
plain requests. Each open page is a `PageConnection`, which sends the `state` of one viewer and
hands it the page's `requests`. `Guests` knows who is who, and `Attendance` who is gone. The rules
of the game and of secrecy stay behind the viewer. `static` is the page, and `texts` its words.
"""
