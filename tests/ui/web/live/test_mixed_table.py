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


@pytest.mark.extended
def test_a_dead_laptop_s_owner_plays_on_from_a_phone_and_no_other_screen_sees_the_cards(talk):
    table = ("play", "--table", f"taken-{os.getpid()}", "--json", "--players", "3", "--pace", "0")
    bo = talk(*table, "--name", "Bo", "--web", "--auto", "easy", "--chain", "4")
    lobby = bo.event("lobby", having=lambda event: event["address"] and event["web"])
    table += ("--join", lobby["address"])
    cy = talk(*table, "--name", "Cy", "--auto", "easy")
    ada = talk(*table, "--name", "Ada", "--hair", "90")
    turn = ada.event("turn", having=lambda event: event.get("hand"))
    ada.process.kill()
    stranger = Phone(lobby["web"]).join("Eve")
    stranger.wait(lambda: stranger["game"] and player(stranger, "Ada")["presence"] == "away")

    phone = Phone(lobby["web"]).join("Ada")
    for voter in bo, cy:
        asked = voter.event("notice", having=lambda event: event["code"] == "seat_asked")
        assert (asked["name"], asked["laptop"]) == ("Ada", "Bo")
        phone.wait(lambda asked=asked: asked["digits"] in phone["me"]["promise"])
        assert phone.ask("type", line="give Ada")["code"] == "operator_only"
        assert phone["hand"] is None
        voter.type("give Ada")
    phone.wait(lambda: phone["legal"])
    assert [card["card"] for card in phone["hand"]["cards"]] == turn["hand"]
    assert phone["hand"]["goal"] == turn["goal"]
    assert play_out(phone) == ["PARTIAL"]
    assert "From turn 1, Ada played on the laptop of Bo." in phone["end"]["verdict"]["details"]
    assert not any(frame.get("hand") for frame in stranger.all("state"))
    assert cy.event("verdict")["missing"] == ["Ada"]
