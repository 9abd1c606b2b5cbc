"""The inviter leaves between games, as a real program, or has nobody to leave its guests to."""

import base64
import os

import pytest
from nacl.secret import SecretBox

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.storage import guests as stored
from harness.phone import PATIENCE, Phone, fetch, until


def test_a_referral_leads_to_the_carrier_only_after_the_move_and_only_once(talk):
    table = ("play", "--table", f"onward-{os.getpid()}", "--json")
    ada = talk(*table, "--name", "Ada", "--web")
    lobby = ada.event("lobby", having=lambda event: event["address"] and event["web"])
    talk(*table, "--name", "Bo", "--join", lobby["address"], "--web")
    mira = Phone(lobby["web"]).join("Mira")

    def ask(question):
        try:
            return fetch(door["origin"], f"onward/{question}", Origin="http://127.0.0.1:1")[2]
        except ConnectionError:
            return None

    def open_door():
        nonlocal door
        door = next(iter(mira["onward"]["doors"]), None)
        return door and ask(door["question"]) is not None

    door = None
    until(open_door)
    assert ask(door["question"]) == b""
    ada.type("leave")
    assert ada.process.wait(PATIENCE) == 0
    assert mira["onward"]["moved"] and ask("0" * 64) == b""
    box = base64.b64decode(until(lambda: ask(door["question"])))
    secret = SecretBox(base64.b64decode(door["key"])).decrypt(box).decode()
    link = f"{door['origin']}/#{secret}#referral={door['referral']}"
    arrived = Phone(link)
    assert (arrived["me"]["name"], arrived["table"]["laptop"]) == ("Mira", "Bo")
    assert arrived["me"]["seated"] and not Phone(link)["me"]["joined"]
    assert [guest.name for guest in stored.load().guests] == ["Mira"]


@pytest.mark.parametrize("in_game", [False, True])
def test_without_another_laptop_leave_must_be_typed_twice(served, in_game):
    ada = served.phone().join("Ada")
    if in_game:
        served.start(ada)
    with pytest.raises(Refusal) as refused:
        served.type("leave")
    assert (refused.value.code, refused.value.details) == (
        "leave_stops_guests",
        {"players": ("Ada",)},
    )
    assert not ada.closed
    served.type("leave")
    assert ada.wait(lambda: ada.all("bye"))[0]["code"] == "closed"
    served.wait_until_closed()
