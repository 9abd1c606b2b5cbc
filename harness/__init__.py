"""What the tests and the scripts share. It imports neither of them, and is not installed.

Without any I/O: `fair_table` plays a signed log in any version of the record, and `simulator` runs
whole peers on a made-up clock and network, `toy_crypto` makes both fast, and `fuzz_targets` feeds
the parsers, and the audit with the games of `garbling`. With real processes: `players` drives them
by JSON and `terminal` by keys, `stage` puts the console on any position, and `lan` gives each a
network namespace, joined by `wifi` if asked. For the live page: `inviter` is the laptop, `browser`
starts Chromium, and `guest` plays in it. For its server: `served` runs one in this process, and
`phone` speaks to it without a browser. For other builds: `trials` is what each must do, `wine` runs
Windows programs, and `wine_terminal` shows their console.
"""
