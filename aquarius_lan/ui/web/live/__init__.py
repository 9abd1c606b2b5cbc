"""Seats in a browser. Nothing here is imported before somebody is invited.

A `Site` joins the parts. `Server` hands out the page's `assets`, and carries each `Channel`, which
`sealing` opens only to those who know the secret of one of the `links`. A channel brings one of the
`Files`, or belongs to a `PageConnection`, which sends the `state` of one viewer and hands it the
page's `requests`. `Guests` knows who is who, and `Attendance` who is gone. `onward` leads
a page to the laptop that has taken its guest. The rules
of the game and of secrecy stay behind the viewer. `static` is the page, and `texts` its words.
"""
