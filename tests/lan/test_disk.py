"""A real file system that fills up, or is read-only."""

from contextlib import suppress
from pathlib import Path

from harness.players import PROGRAM, advance
from tests.lan.kit import LONG, finish, needs_namespaces

pytestmark = needs_namespaces


def on_own_disk(options):
    mount = f'mkdir -p "$AQUARIUS_HOME" && mount -t tmpfs -o {options} disk "$AQUARIUS_HOME"'
    return ("unshare", "--mount", "sh", "-c", f'{mount} && exec "$@"', "sh", *PROGRAM)


def test_a_full_disk_holds_a_player_up_until_there_is_room(party_of):
    party = party_of(2)
    ada = party.play(0, "--players", "2", *LONG, program=on_own_disk("size=1m"))
    tobin = party.play(1, "--players", "2", *LONG)
    advance([ada, tobin], 2)
    ballast = Path(f"/proc/{ada.process.pid}/root{ada.home}/ballast")
    with suppress(OSError):
        ballast.write_bytes(bytes(2 << 20))
    ada.play()
    tobin.play()
    assert "No space left on device" in ada.wait("notice", code="cannot_save")["message"]
    tobin.wait("paused")
    ballast.unlink()
    ada.wait("notice", code="saving_again")
    finish([ada, tobin])


def test_a_read_only_disk_is_named_before_any_game_begins(party_of):
    ada = party_of(1).start(0, "play", "--table", "friday", "--json", program=on_own_disk("ro"))
    assert ada.process.wait(60) == 2
    assert "Read-only file system" in ada.errors
    assert {event["event"] for event in ada.events} <= {"notice"}
