"""A whole game in WebKit, which every iPhone has, and one in Firefox.

Each leaves pictures of its screens in its temporary folder, for a person to look at.
"""

import pytest

from harness.guest import CONFIRM, VERDICT, Guest, next_to_play, play_out, until
from harness.inviter import Inviter
from harness.webdriver import ENGINES, Window, missing
from tests.ui.web.page.kit import BOT

pytestmark = pytest.mark.extended

# The replay's own script notes its step in the frame's history.
REPLAY_RUNS = "() => Number.isInteger(frames[0]?.history.state)"


@pytest.mark.parametrize("engine", ENGINES)
def test_a_whole_game_with_chat_and_a_reload(engine, lan, tmp_path):
    if lacks := missing(engine):
        pytest.skip(f"this machine lacks {', '.join(lacks)}")
    with (
        Inviter(lan[0], tmp_path / "home", *BOT, "--rules", "kids", "--chain", "4") as laptop,
        Window(engine, lan[1]) as window,
    ):
        mira = Guest(window)
        window.open(laptop.link())
        assert not window.run("() => isSecureContext")
        mira.sees("#name")
        window.photograph(tmp_path / "join.png")
        mira.join("Mira")
        window.photograph(tmp_path / "lobby.png")
        mira.use("#ready")
        assert next_to_play([mira])

        hand = mira.hand
        assert window.errors == []
        window.open("about:blank")
        window.open(laptop.link())
        assert next_to_play([mira]).hand == hand
        mira.choose(mira.playable[0])
        mira.aim()
        mira.sees(CONFIRM)
        window.photograph(tmp_path / "preview.png")
        assert mira.cut_off(".cell, .held, .seat, .prompt") == []
        mira.confirm()
        play_out([mira])

        mira.sees(VERDICT, "The game was fair")
        window.photograph(tmp_path / "end.png")
        mira.say("Well played")
        mira.sees("#page", "Well played")
        window.photograph(tmp_path / "chat.png")
        assert window.errors == []

        window.open(window.run("() => document.querySelector('.ending a[target]').href"))
        until(lambda: window.run(REPLAY_RUNS))
        window.photograph(tmp_path / "replay.png")
    assert "VERIFIED" in laptop.printed
    assert "<Mira> Well played" in laptop.printed
    assert "Traceback" not in laptop.printed
