"""How laptops find each other, agree on one log, and each play their part in it.

`api` has the plain values that a front end sends and receives. `protocol` makes every decision, but
touches no socket, file or clock. The separate package `runtime` runs it on real ones.
"""
