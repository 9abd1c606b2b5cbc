"""A console player, a second laptop, a guest on each, and a bot, as real programs."""

import os
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness.phone import LINK, Phone
from tests.ui.web.live.kit import play_out, player

terminals = pytest.importorskip("harness.terminal")
console_kit = pytest.importorskip("tests.ui.console.kit")


@pytest.mark.extended
def test_all_play_to_the_end_and_hear_of_a_new_device_in_their_own_language(talk, tmp_path):
    table = ("play", "--table", f"mixed-{os.getpid()}", "--web", "--players", "5", "--pace", "0")
    wren = talk(*table, "--name", "Wren", "--json", "--auto", "easy", "--bots", "1", "--chain", "4")
    lobby = wren.event("lobby", having=lambda event: event["address"])
    flags = (*table, "--name", "Olga", "--join", lobby["address"])
    env = {"AQUARIUS_HOME": str(tmp_path / "olga")}
    with terminals.Terminal(*flags, size=(120, 40), env=env) as olga, ThreadPoolExecutor() as pool:
        olga.see("Players:", "Enter: close")
        assert "Enter: ready" not in olga.text
        ada = Phone(LINK.search(olga.text)[0], language="cs").join("Ada")
        tobin = Phone(lobby["web"]).join("Tobin")
        for phone in ada, tobin:
            phone.wait(lambda phone=phone: len(phone["lobby"]["players"]) == 5)
            phone.wait(lambda phone=phone: phone["lobby"]["chain"] == 4)

        spare = Phone(tobin.link)
        spare.do("claim", name="Tobin")
        wren.type("give Tobin")
        spare.wait(lambda: spare.closed)
        tobin = Phone(spare.link, spare.token)
        ada.wait(lambda: "Tobin odteď hraje na jiném zařízení." in ada.lines)
        olga.send(terminals.ENTER)
        olga.see("Tobin plays on another device")

        for phone in ada, tobin:
            phone.type("ready")
        verdicts = pool.submit(play_out, ada, tobin)
        while True:
            olga.until(lambda: re.search("YOUR TURN|VERIFIED", olga.lines[0]))
            if "VERIFIED" in olga.lines[0]:
                break
            console_kit.take_turn(olga)
        assert verdicts.result() == ["VERIFIED"] * 2
    assert wren.event("verdict")["game"] == ada["game"]["id"]
    notes = [player(tobin, name)["note"] for name in ("Ada", "Tobin")]
    assert notes == ["on the laptop of Olga", "on the laptop of Wren"]
