"""What a page learns of past games, and whose rating a guest gets."""

from aquarius_lan.ui.web.live.guests import Guests
from harness.phone import until
from tests.ui.web.live.kit import play_out


def after_a_game(served, *names):
    phones = [served.phone().join(name) for name in names]
    served.start(*phones)
    play_out(*phones)
    for phone in phones:
        phone.wait(lambda phone=phone: phone["standings"]["games"] and phone["lobby"])
    return phones


def test_a_page_is_told_nothing_of_past_games_until_its_guest_is_dealt_in(served):
    (ada,) = after_a_game(served, "Ada")
    eve, television = served.phone().join("Eve"), served.phone(screen=True)
    for page in eve, television:
        assert not any(page["standings"].values())
        assert not (page["game"] or page["end"] or page["table"]["score"] or page["table"]["wins"])
        assert not any(" won" in line or " wins" in line for line in page.type("log")["lines"])
        assert not any("Ada" in line for line in page.type("standings")["lines"])
    served.start(ada, eve)
    assert eve.wait(lambda: eve["standings"]["games"]) == 1


def test_a_guest_who_lends_their_phone_can_ask_for_their_key_back(served):
    def keys():
        return {one.name: one.id for one in served.call(lambda: served.hub.status.seats)}

    ada, tobin = after_a_game(served, "Ada", "Tobin")
    before = keys()
    tobin.close()
    ada.do("claim", name="Tobin")
    served.type("give Tobin")
    assert "Ada" not in keys()
    served.phone().do("claim", name="Ada")
    served.type("give Ada")
    assert keys() == before


def test_a_claim_gets_the_same_answer_whether_or_not_that_name_has_played(served):
    (ada,) = after_a_game(served, "Ada")
    ada.type("leave")
    answers = []
    for name in "Ada", "Zoe":
        phone = served.phone()
        phone.do("claim", name=name)
        asking = phone.wait(lambda phone=phone: phone["me"]["claiming"])
        claimable = phone.join(name)["me"]["claimable"]
        answers.append([text.replace(name, "NAME") for text in (asking, claimable)])
    assert answers[0] == answers[1]


def test_a_guest_whose_old_key_is_on_another_laptop_gets_one_row(served, monkeypatch):
    (dana,) = after_a_game(served, "Dana")
    dana.type("leave")
    dana.close()
    monkeypatch.setattr(Guests, "_earlier", lambda _guests, _name: None)
    again = served.phone().join("Dana")
    again.do("claim", name=again.wait(lambda: again["me"]["claimable"]))
    assert "has played with you" in again.wait(lambda: again["me"]["claiming"])
    served.type("give Dana")
    again.wait(lambda: "earlier games count" in (again["me"]["claiming"] or ""))
    assert not again["standings"]["players"]
    served.start(again)
    play_out(again)
    again.wait(lambda: again["standings"]["games"] == 2)
    assert [row["played"] for row in again["standings"]["players"]] == [2, 2]


def test_no_page_offers_or_gives_a_hint_when_hints_are_off(served):
    ada = served.phone().join("Ada")
    served.type("hints off")
    served.start(ada)
    legal = ada.wait(lambda: ada["legal"])
    assert "hint" not in ada["me"]["offers"]
    assert ada.ask("hint", game=legal["game"], number=legal["number"])["code"] == "hints_off"


def test_the_log_says_that_a_guest_was_removed_but_not_of_one_who_left(served):
    ada, tobin, wren = (served.phone().join(name) for name in ("Ada", "Tobin", "Wren"))
    served.start(ada, tobin, wren)
    served.type("remove Ada")
    tobin.type("leave")

    def changes():
        return served.call(lambda: served.hub.status.game.changes)

    until(lambda: len(changes()) == 2)
    assert {one.player: one.removed for one in changes()} == {"Ada": True, "Tobin": False}
