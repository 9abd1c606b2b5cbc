"""Between games: what outlasts a rematch, requests that end, and who may go."""

from aquarius_lan.ui.web.live import guests
from harness.phone import download, until
from harness.served import Served
from harness.toy_crypto import toy_crypto
from tests.ui.web.live.kit import play_out


def test_a_second_match_starts_from_nothing_and_the_first_keeps_its_files():
    with toy_crypto(), Served("kids", chain=3) as table:
        ada, television = table.phone().join("Ada"), table.phone("tv", screen=True)
        table.type("first to 1")
        ada.wait(lambda: ada["lobby"]["first_to"] == 1)
        ends = []
        for _match in range(2):
            table.start(ada)
            assert television.wait(lambda: not television["table"]["wins"])
            play_out(ada)
            ada.wait(lambda: ada["table"]["again"])
            assert max(ada["table"]["wins"].values()) == 1
            assert sum(ada["table"]["wins"].values()) == len(ada["end"]["winners"])
            television.wait(lambda: television["table"]["wins"] == ada["table"]["wins"])
            ends.append(ada["end"])
        assert ends[0]["record"] != ends[1]["record"]
        assert all(download(table.link, end[kind]) for end in ends for kind in ("record", "replay"))
        assert not television["standings"]["players"]
        assert not table.phone("other", screen=True)["table"]["wins"]
        table.type("invite off")
        television.close()
        assert table.phone("tv", screen=True)["table"]["decided"]


def test_a_guest_who_has_resigned_can_leave(served):
    phones = [served.phone().join(name) for name in ("Ada", "Tobin")]
    served.start(*phones)
    ada, tobin = phones
    ada.type("resign")
    ada.wait(lambda: ada["me"]["seat"] is None)
    ada.type("leave")
    ada.wait(lambda: not ada["me"]["joined"])
    assert play_out(tobin) == ["VERIFIED"]
    assert [one["name"] for one in tobin.wait(lambda: tobin["lobby"])["players"]] == [
        "Olga",
        "Tobin",
    ]


def test_a_device_can_withdraw_its_request_and_an_unanswered_one_lapses(served, monkeypatch):
    served.phone().join("Mirabel")
    device = served.phone()
    device.do("claim", name="Mirabel")
    device.wait(lambda: device["me"]["asking"])
    device.do("withdraw")
    device.wait(lambda: not device["me"]["claiming"])
    with monkeypatch.context() as patch:
        patch.setattr(guests, "ASKING_SECONDS", -1)
        device.do("claim", name="Mirabel")
        device.wait(lambda: "Nobody has answered" in (device["me"]["claiming"] or ""))
    device.do("claim", name="Mirabel")
    served.type("give mi")
    until(lambda: device.closed)
    assert served.phone(device.token)["me"]["name"] == "Mirabel"
