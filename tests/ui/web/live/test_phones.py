"""Phones lock, forget, and are not always on the laptop's first network."""

import pytest

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.ui.text.events import rings
from aquarius_lan.ui.web.live import attendance
from harness.phone import Phone, until


@pytest.fixture
def told(served):
    """The notices with this code that the operator has had."""
    heard = []
    served.operator.listeners.append(heard.append)
    return lambda code: [event for event in tuple(heard) if getattr(event, "code", None) == code]


def go_round(served):
    for _ in range(2):
        served.call(served.hub.invitations.site()._go_round)


@pytest.mark.parametrize("lock", [Phone.close, lambda phone: phone.do("hidden", hidden=True)])
def test_the_laptop_calls_a_guest_once_whose_phone_is_locked_on_their_turn(
    served, told, lock, monkeypatch
):
    monkeypatch.setattr(attendance, "CALL_SECONDS", 0)
    phones = [served.phone().join("Ada"), served.phone().join("Tobin")]
    served.start(*phones)
    own_page = Phone(served.call(served.hub.invitations.site().serve_operator))
    awake = until(lambda: next((phone for phone in phones if phone["legal"]), None))
    locked = next(phone for phone in phones if phone is not awake)
    lock(locked)
    go_round(served)
    assert not told("guest_called")
    awake.move()
    until(lambda: told("guest_called"))
    go_round(served)
    [call] = told("guest_called")
    assert call.details["player"] == locked["me"]["name"] and rings(call, my_turn=False)
    assert "seems to be locked" in own_page.wait(lambda: own_page.all("ring"))[0]["text"]
    assert not awake.all("ring")


def test_a_guest_whose_browser_forgot_gives_their_name_and_the_operator_agrees(served, told):
    ada = served.phone().join("Ada")
    served.start(ada)
    served.phone().ask("join", name="Ada")
    assert not told("device_asks"), "Ada is at her page, so that was a namesake"
    ada.do("hidden", hidden=True)
    forgetful = served.phone()
    forgetful.ask("join", name="Ada")
    assert told("device_asks") and forgetful["hand"] is None
    served.type("give Ada")
    assert served.phone(forgetful.token)["me"]["seat"] == ada["me"]["seat"]


def test_the_invitation_switches_to_another_address_and_keeps_it_while_it_is_there(served):
    def invited(line):
        served.type(line)
        snapshot = served.call(served.operator.snapshot)
        return snapshot.web, snapshot.other_hosts

    served.hosts = first, second = "127.0.0.1", "127.0.0.2"
    assert invited("invite") == (served.link, (second,))
    switched = served.link.replace(first, second), (first,)
    assert invited(f"invite {second}") == invited("invite") == switched
    assert "invite" not in served.phone().join("Ada")["me"]["offers"]
    with pytest.raises(Refusal, match="not_own_address"):
        served.type("invite 127.0.0.3")
    served.hosts = (first,)
    assert invited("invite") == (served.link, ())
