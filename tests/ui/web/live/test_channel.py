"""What the sealed channel promises, tried from a page's end."""

import base64
import json

import msgspec
import pytest
from msgspec.structs import replace

from aquarius_lan.engine.cards import ACTIONS
from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.engine.rules import HAND_SIZE, RULE_SETS
from aquarius_lan.net.api.reception import token_digest
from aquarius_lan.storage import guests as stored
from aquarius_lan.ui.i18n import LANGUAGES, speaking
from aquarius_lan.ui.text import codes
from aquarius_lan.ui.text.cards import action_effect
from aquarius_lan.ui.web.live import assets, state
from aquarius_lan.ui.web.live.sealing import ROOM_FOR_A_HAND, KeyExchange, Unreadable
from harness.phone import PageChannel, Phone, fetch, until

SECRET = "abcdefghjkmnpqrs"


def pair(page_secret=SECRET):
    page, laptop = KeyExchange(), KeyExchange()
    return page.seal(laptop.line, page_secret, as_page=True), laptop.seal(page.line, SECRET)


def size(value):
    return len(msgspec.json.encode(value))


def say(text):
    return json.dumps({"id": 99, "do": "say", "text": text}).encode()


def test_a_line_opens_only_at_the_other_end_of_its_own_connection():
    page, laptop = pair()
    line = page.close(b"{}")
    for other in page, *pair():
        with pytest.raises(Unreadable):
            other.open(line)
    with pytest.raises(Unreadable):
        laptop.open(line + b"=")
    assert laptop.open(line) == b"{}"
    page, laptop = pair("b" + SECRET[1:])
    with pytest.raises(Unreadable):
        laptop.open(page.close(b"{}"))


@pytest.mark.parametrize("key", [bytes(32), b"\1" + bytes(31), bytes(31), b""])
def test_a_key_that_is_malformed_or_would_fix_the_exchange_is_refused(key):
    with pytest.raises(Unreadable):
        KeyExchange().seal(base64.b64encode(key), SECRET)


def test_the_length_of_a_hand_never_shows_even_at_the_edge_of_a_size():
    page, _laptop = pair()
    for rest in 10, 511, 512, 513, 2048:
        for cases in [(1, 0), (700, 0), (2048, 0)], [(0, 1), (700, 300), (1500, 2500)]:
            assert len({len(page.close(b"x" * (rest + sum(case)), *case)) for case in cases}) == 1
    assert len({len(page.close(b"x" * length)) for length in range(1, 32_768, 97)}) == 11


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_wordiest_hand_fits_its_room(served, language):
    phones = [served.phone(language=language).join(letter * 20) for letter in "ЖЩЮЯ"]
    served.start(*phones)
    hand = phones[0].wait(lambda: phones[0]["hand"]["goal"] and phones[0]["hand"])
    with speaking(language):
        names = [state._spoken(card, language) for card in RULE_SETS["arena"].deck]
        wordiest = max(names, key=size), max(map(action_effect, ACTIONS), key=size)
    card = {"card": "shuffle-hands", "turned": "shuffle-hands", "effect": wordiest[1]}
    cards = [card | {"name": wordiest[0], "turnedName": wordiest[0]}] * HAND_SIZE
    assert size(hand | {"cards": cards}) <= ROOM_FOR_A_HAND


@pytest.mark.parametrize("fault", ["replayed", "dropped", "reordered", "altered"])
def test_a_message_out_of_its_order_closes_the_page_and_is_not_obeyed(served, fault):
    ada, tobin = served.phone().join("Ada"), served.phone().join("Tobin")
    first, second, third = (ada.channel.seal.close(say(word)) for word in ("one", "two", "three"))
    assert ada.channel.post(first) == 204
    tobin.wait(lambda: "one" in tobin.lines)
    wrong = {
        "replayed": [first],
        "dropped": [third],
        "reordered": [third, second],
        "altered": [second.swapcase()],
    }
    assert ada.channel.post(*wrong[fault]) == 400
    assert ada.channel.post(second) == 410
    ada.wait(lambda: ada.closed)
    served.phone(ada.token).do("say", text="back")
    tobin.wait(lambda: "back" in tobin.lines)
    assert [line for line in tobin.lines if line in ("one", "two", "three")] == ["one"]


def test_a_recorded_hello_opens_no_other_channel(served):
    ada = served.phone().join("Ada")
    recorded, handshake = PageChannel(served.link), KeyExchange()
    seal = handshake.seal(recorded.name, served.link.partition("#")[2], as_page=True)
    lines = [handshake.line, seal.close(json.dumps({"do": "hello", "token": ada.token}).encode())]
    assert fetch(served.link, "channel", b"\n".join([recorded.name, *lines]))[0] == 204
    again = PageChannel(served.link)
    assert fetch(served.link, "channel", b"\n".join([again.name, *lines]))[0] == 404
    assert list(again.lines()) == []


def test_without_the_secret_nothing_sealed_is_sent_to_try_guesses_on(served):
    stranger = PageChannel(f"{served.link.partition('#')[0]}#{SECRET}")
    assert stranger.send('{"do": "hello"}') == 404
    assert list(stranger.lines()) == []
    for name in "", "texts.json", "view.html":
        status, headers, body = fetch(served.link, name)
        assert status == 200 and "Set-Cookie" not in headers
        assert b"friday" not in body and b"Olga" not in body


def test_a_referral_leads_to_its_guest_once_and_a_lost_answer_loses_nothing(served):
    ada = served.phone().join("Ada")
    served.type("invite off")
    token, lasting = "b" * 32, "a" * 64
    [guest] = served.call(list, served.hub.invitations.site()._guests)
    served.call(lambda: setattr(guest, "known", replace(guest.known, token=token_digest(token))))
    link = f"{ada.link}#referral={token}"
    for _ in range(2):
        assert Phone(link, lasting)["me"]["name"] == "Ada"
    assert Phone(link).all("bye")[0]["code"] == "not_invited"
    until(lambda: [one.token for one in stored.load().guests] == [token_digest(lasting)])


def test_without_the_library_an_invitation_names_the_cause_and_nothing_listens(served, monkeypatch):
    monkeypatch.setattr(assets, "LIBRARY", "vendor/missing.js")
    site = served.call(served.hub.invitations.build)
    for opening in lambda: site.invite(True), site.serve_operator:
        with pytest.raises(Refusal) as refused:
            served.call(opening)
        assert "TweetNaCl.js" in codes.refusal(refused.value)
    assert site._listeners == {}
