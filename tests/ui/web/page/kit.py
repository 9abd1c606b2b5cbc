from harness.browser import PHONE
from harness.guest import next_to_play

SMALL = PHONE | {"viewport": {"width": 360, "height": 640}}
BOT = ("--auto", "easy", "--pace", "0", "--players", "2")
"""The laptop's own seat plays itself, and is ready once a guest has come."""
PLAIN_DECK = (*"EAFWS" * 5, "E|A", "F-W", "S/E", "A\\F", "WSEA")
"""With `--chain 12`, nobody can win before these run out."""


def seated(guest, name="Mira"):
    """Joins, says ready, and waits for a turn."""
    guest.join(name)
    guest.use("#ready")
    assert next_to_play([guest])
    return guest


def start_without(laptop, guests):
    """The laptop's own player sits out, which leaves two, and these guests say ready."""
    laptop.type("sit out")
    for guest in guests:
        guest.sees("body:not(:has(.guest:nth-child(3))) .guest:nth-child(2)")
        guest.use("#ready")


def two_guests(laptop, visit):
    """They are the only players, so every card passes through their hands."""
    guests = {name: visit(laptop.link()) for name in ("Mira", "Tobin")}
    for name, guest in guests.items():
        guest.join(name)
    start_without(laptop, guests.values())
    return list(guests.values())


def pick(guest, label):
    guest.use("#menu")
    guest.sees(".menu button", label)
    guest.screen.point(f".menu button:has-text('{label}')")
