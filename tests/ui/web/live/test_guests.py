"""Who gets which seat, what each page is sent, and what happens when one goes away."""

import json
import os
from itertools import combinations

import pytest

from aquarius_lan.engine.cards import ACTIONS, FACES
from aquarius_lan.engine.moves import move_from_json, move_to_json
from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.audit.auditor import audit_files
from aquarius_lan.net.api.events import Notice
from aquarius_lan.net.api.system_codes import IoNotice
from aquarius_lan.ui.i18n import LANGUAGES
from aquarius_lan.ui.web.live import attendance, limits
from harness.phone import download, first_move, until
from harness.served import Served
from harness.toy_crypto import toy_crypto
from tests.ui.kit import refused_with
from tests.ui.web.live.kit import play_out, player

NAMES = ("Ada", "Tobin", "Žofie", "<i>Оля</i>")
PUBLIC = ("table", "invitation", "lobby", "game", "clock", "end", "standings")
OWN = ("onward", "nextBot")
"""A page's own sections that hold no card."""


@pytest.fixture
def hasty(monkeypatch):
    """The tests' guests play faster than people."""
    monkeypatch.setattr(limits, "REQUESTS", limits.Rate(1000, 1000))


def cards_in(value):
    """Every card or goal that a part of a frame names, however deep."""
    if isinstance(value, dict):
        return cards_in([*value, *value.values()])
    if isinstance(value, list):
        return set().union(*map(cards_in, value))
    return {value} & {*FACES, *ACTIONS}


def states_of(phone):
    state = {}
    for frame in phone.all("state"):
        yield (state := state | frame)


@pytest.mark.parametrize("rules", ["arena", pytest.param("rulebook", marks=pytest.mark.extended)])
def test_no_frame_of_any_connection_holds_another_s_secret(rules, hasty):
    with toy_crypto(), Served(rules) as table:
        held = {}

        def note_truth(_event=None):
            game = table.hub.status.game
            for seat, view in game.views.items() if game else ():
                hands = [view.hand]
                if game.played and game.played.turn == seat:  # Less the card that is on the table.
                    hands += combinations(view.hand, max(len(view.hand) - 1, 0))
                own = held.setdefault(game.players[seat].name, set())
                own.update((hand, view.goals) for hand in hands)

        table.operator.listeners.append(note_truth)
        table.operator.on_change = note_truth
        guests = [table.phone().join(name) for name in NAMES]
        outsiders = [table.phone(screen=True), table.phone()]
        table.start(*guests)
        outsiders.append(table.phone().join("Wren"))
        home = os.environ["AQUARIUS_HOME"]
        table.call(table.hub.tell, Notice(IoNotice.CANNOT_SAVE, {"path": home, "reason": "full"}))
        assert play_out(*guests) == ["VERIFIED"] * 4
        assert any(home in line.text for line in table.operator.log)
        keys = [guest.known for guest in table.call(list, table.hub.invitations.site()._guests)]
        for outsider in outsiders:
            outsider.wait(lambda outsider=outsider: (outsider["end"] or {}).get("verdict"))

    for name, guest in zip(NAMES, guests, strict=True):
        hands = [state["hand"] for state in states_of(guest) if state["hand"]]
        assert hands
        for hand in hands:
            cards = tuple(card["card"] for card in hand["cards"])
            assert (cards, tuple(hand["ring"])) in held[name]
        for state in states_of(guest):
            own = {
                face for card in (state["hand"] or {}).get("cards", ()) for face in card.values()
            }
            assert set((state["legal"] or {}).get("place", ())) <= own
    for outsider in outsiders:
        assert not any(state["hand"] or state["legal"] for state in states_of(outsider))

    # Outside a page's own hand and the end, a card is named only where it has been played.
    screen, report = outsiders[0], table.hub.judged.report
    history, players = report.played.history, report.players
    tables = [report.played.start.table, *(turn.after.table for turn in history)]
    for phone in table.phones:
        assert {frame["type"] for frame in phone.frames} <= {
            *("welcome", "state", "lines", "reply", "beat", "bye")
        }
        assert set(phone.state) == {"type", "me", "hand", "cover", "legal", *OWN, *PUBLIC}
        assert set(phone.lines) <= set(screen.lines)
        for state in states_of(phone):
            game = dict(state["game"] or {})
            lying = {tuple(one["at"]): one["card"] for one in game.pop("table", ())}
            last, discard = game.pop("last", None), game.pop("discard", None)
            if lying:
                assert lying == dict(tables[game["number"] - 1])
                assert discard is None or discard in ACTIONS or discard == "*"
            if last:
                played = move_to_json(history[last["number"] - 1].move, players)
                assert cards_in(last) <= cards_in(
                    ["move", played, *tables[last["number"] - 1].values()]
                )
            rest = [state[part] for part in state.keys() - {"game", "hand", "legal", "end"}]
            assert not cards_in([*game.values(), *rest])
            assert state["end"] is None or game["turn"] is None
        text = json.dumps(phone.frames)
        others = [other.token for other in table.phones if other.token and other is not phone]
        for secret in (home, *others, *(one.key.hex() for one in keys), *(k.token for k in keys)):
            assert secret not in text


def test_a_page_is_offered_exactly_the_legal_moves(hasty):
    with toy_crypto(), Served(chain=9) as table:
        ada = table.phone().join("Ada")
        table.start(ada)
        names = [one["name"] for one in ada["game"]["players"]]
        for number in range(8):
            if not (legal := ada.wait(lambda: ada["end"] or ada["legal"])).get("game"):
                break
            if first_move(legal) is None:
                ada.move()
                continue
            turn = {"game": legal["game"], "number": legal["number"]}
            view = table.hub.status.game.views[ada["me"]["seat"]]
            actions = [other["move"] for other in legal["others"]]
            actions += [{"do": "zap", "at": option[:2]} for option in legal["zap"]]
            for source in legal["lift"]:
                for face, options in ada.do("lift", **turn, **{"from": source})["place"].items():
                    actions += [
                        {"do": "move", "from": source, "card": face, "at": o[:2]} for o in options
                    ]
            offered = [{**m, "wild": wild} for m in actions for wild in legal["actions"][m["do"]]]
            for face, options in legal["place"].items():
                offered += [{"do": "place", "card": face, "at": option[:2]} for option in options]
                x, y, bonus, chains, _cell = options[-1]
                preview = ada.do("preview", **turn, move=offered[-1])
                assert (preview["bonus"], preview["chains"]) == (bonus, chains)
                joins = [x, y] in [panel[:2] for panel in preview["panels"]]
                assert joins == bool(view.table)  # Zap can have left nothing to join.
            assert {move_from_json(move, names) for move in offered} == set(view.legal_moves())
            if number == 0:
                legal_json = [move_to_json(move, names) for move in view.legal_moves()]
                assert ada.do("hint", **turn)["move"] in legal_json
            ada.move()


def test_a_second_or_late_tap_changes_nothing(served):
    ada = served.phone().join("Ada")
    served.start(ada)
    legal = ada.wait(lambda: ada["legal"])
    turn = {"game": legal["game"], "number": legal["number"], "move": first_move(legal)}
    assert ada.ask("play", **turn | {"game": "0" * 64})["code"] == "stale_turn"
    assert ada.ask("type", line=json.dumps(turn["move"]))["ok"] is False
    ada.move()
    assert ada.ask("play", **turn)["code"] == "stale_turn"


def test_a_guest_is_no_operator(served, tmp_path):
    ada, _tobin = served.phone().join("Ada"), served.phone().join("Tobin")
    page = tmp_path / "game.html"
    for line in ("quit", "bot", "also Eve", "rules kids", "clock 5", "remove Tobin", "invite off"):
        assert ada.ask("type", line=line)["code"] == "operator_only", line
    for line in (f"export {page}", "give Tobin", "abandon", "skip Tobin"):
        assert ada.ask("type", line=line)["code"] == "operator_only", line
    assert served.phone(screen=True).ask("join", name="Eve")["code"] == "not_a_guest"
    assert [one["name"] for one in ada["lobby"]["players"]] == ["Olga", "Ada", "Tobin"]


def test_the_laptop_s_own_screen_shows_no_guest_s_cards():
    with toy_crypto(), Served(auto=None) as table:
        ada = table.phone().join("Ada")
        table.start(ada)
        snapshot = table.call(table.operator.snapshot)
        assert list(snapshot.game.views) == list(snapshot.people) == [1 - ada["me"]["seat"]]


def test_only_the_token_leads_to_a_seat(served):
    ada = served.phone().join("Ada")
    served.start(ada)
    assert served.phone(ada.token)["me"]["seat"] == ada["me"]["seat"]
    stranger = served.phone("A" * 43)
    refused = stranger.ask("join", name=" ADA ")
    assert refused["code"] == stranger.ask("join", name="olga")["code"] == "name_taken"
    assert stranger.ask("join", name="\u200b")["code"] == "bad_name"
    assert stranger["hand"] is None


def test_invite_off_admits_nobody_new_and_keeps_who_is_here(served):
    ada, hesitant = served.phone().join("Ada"), served.phone()
    served.type("invite off")
    for refused in (hesitant, served.phone(), served.phone(screen=True)):
        assert refused.wait(lambda r=refused: r.all("bye"))[0]["code"] == "not_invited"
    assert not served.phones[-1].state
    again = served.phone(ada.token)
    assert (again["me"]["joined"], again["invitation"]) == (True, None)
    served.type("invite")
    served.phone().join("Tobin")
    served.type("remove Ada")
    ada.wait(lambda: not ada["me"]["joined"])


def test_the_operator_gives_a_seat_to_a_new_device_and_the_table_is_told(served):
    old, tobin = served.phone().join("Ada"), served.phone().join("Tobin")
    czech = served.phone(language="cs")
    served.start(old, tobin)
    with refused_with("No device asks"):
        served.type("give Ada")
    new, thief = served.phone(), served.phone()
    new.do("claim", name="ada")
    thief.do("claim", name="Ada")
    with refused_with("More than one"):
        served.type("give Ada")
    new.do("claim", name="Ada")
    assert "give Ada" in new.wait(lambda: new["me"]["claiming"])
    assert new["hand"] is None
    served.type("give Ada")
    assert old.wait(lambda: old.all("bye"))[0]["code"] == "replaced"
    new.wait(lambda: new.closed)
    new = served.phone(new.token)
    assert new["me"]["seat"] == old["me"]["seat"]
    assert served.phone(old.token)["hand"] is None
    tobin.wait(lambda: "Ada plays on another device from now on." in tobin.lines)
    czech.wait(lambda: "Ada odteď hraje na jiném zařízení." in czech.lines)
    assert play_out(new, tobin) == ["VERIFIED"] * 2


def test_a_sleeping_phone_is_left_alone_until_the_game_waits_for_it(served, monkeypatch):
    monkeypatch.setattr(attendance, "GONE_SECONDS", 0)
    phones = [served.phone().join("Ada"), served.phone().join("Tobin")]
    served.start(*phones)
    awake = until(lambda: next((phone for phone in phones if phone["legal"]), None))
    asleep = next(phone for phone in phones if phone is not awake)
    name = asleep["me"]["name"]
    asleep.close()
    site = served.hub.invitations.site()
    until(lambda: [len(guest.pages) for guest in served.call(list, site._guests)].count(0))
    for _ in range(2):
        served.call(site._go_round)
    awake.do("say", text="Nobody waits yet.")
    awake.wait(lambda: "Nobody waits yet." in awake.lines)
    assert player(awake, name)["presence"] == "here"
    awake.move()
    awake.wait(lambda: player(awake, name)["presence"] == "dormant")
    assert player(awake, awake["me"]["name"])["presence"] == "here"
    back = served.phone(asleep.token)
    awake.wait(lambda: player(awake, name)["presence"] == "here")
    assert play_out(awake, back) == ["VERIFIED"] * 2


def test_a_guest_who_is_gone_holds_up_no_start(served, monkeypatch):
    monkeypatch.setattr(attendance, "GONE_SECONDS", 0)
    ada, gone = served.phone().join("Ada"), served.phone().join("Tobin")
    gone.close()
    served.type("ready")
    ada.type("ready")
    ada.wait(lambda: len(ada["lobby"]["players"]) == 2)
    back = served.phone(gone.token)
    back.wait(lambda: back["me"]["seated"])


def test_a_latecomer_watches_and_takes_over_from_a_bot(served, hasty):
    served.type("bot easy")
    ada = served.phone().join("Ada")
    served.start(ada)
    late = served.phone().join("Wren")
    assert late.wait(lambda: late["me"]["offers"].get("take")) == [["Bubble"]]
    seat = late["game"]["players"].index(player(late, "Bubble"))
    assert (late["game"]["players"][seat]["name"], late["hand"]) == ("Bubble", None)
    assert late["me"]["promise"]
    assert late.ask("type", line="take Ada")["code"] == "own_seat"
    assert ada.ask("type", line="take Bubble")["code"] == "not_takeable"
    late.type("take Bubble")
    late.wait(lambda: "give Bubble" in late["me"]["promise"])
    assert late.ask("type", line="resign")["code"] == "only_watching"
    assert not any(state["hand"] for state in states_of(late))
    asks = 'Wren asks to take over from Bubble. To agree, type "give Bubble".'
    until(lambda: asks in [line.text for line in served.call(list, served.hub.log)])
    served.type("give Bubble")
    late.wait(lambda: late["hand"] and late["me"]["seat"] == seat)
    ada.wait(lambda: player(ada, "Bubble")["person"] == "Wren")
    late.type("pause")
    ada.wait(lambda: ada["game"]["status"] == "Paused by Wren.")
    late.type("resume")
    ada.wait(lambda: not ada["game"]["paused"])
    assert play_out(ada, late) == ["VERIFIED"] * 2
    statuses = {state["game"]["status"] for state in ada.all("state") if state.get("game")}
    assert "Waiting for Wren to play." in statuses
    no_point = "The seat of Bubble changed hands during the game, so its win earns no point."
    assert (no_point in ada["end"]["reasons"]) is (seat in ada["end"]["winners"])
    assert any("Wren held the seat of Bubble" in line for line in ada["end"]["verdict"]["details"])


def test_a_bot_s_seat_is_offered_in_the_order_of_the_queue_to_those_who_are_there(served):
    served.type("bot easy")
    served.start(served.phone().join("Ada"))
    first, second = served.phone().join("Wren"), served.phone().join("Gus")
    first.wait(lambda: "take" in first["me"]["offers"])
    assert second.ask("type", line="take Bubble")["code"] == "not_takeable"
    first.type("take Bubble")
    first.close()
    second.wait(lambda: "take" in second["me"]["offers"])
    second.type("take Bubble")
    served.type("give Gus")
    second.wait(lambda: second["hand"])
    assert "give" not in served.phone(first.token)["me"]["promise"]


def test_a_guest_calls_only_a_few_breaks_in_a_game(served):
    ada, tobin = served.phone().join("Ada"), served.phone().join("Tobin")
    served.start(ada, tobin)
    for _ in range(3):
        ada.type("pause")
        served.type("resume")
    assert ada.ask("type", line="pause")["code"] == "too_many_breaks"
    tobin.type("pause")


@pytest.mark.parametrize("invitation", ["invite on", "invite off"])
def test_a_guest_is_removed_in_mid_game_and_told_and_a_bot_plays_on(served, hasty, invitation):
    ada, tobin, gus = (served.phone().join(name) for name in ("Ada", "Tobin", "Gus"))
    served.start(ada, tobin, gus)
    gus.close()
    for line in invitation, "skip Ada", "remove ad", "remove Gus":
        served.type(line)
    for phone in ada, served.phone(gus.token):
        told = phone.wait(lambda p=phone: p.all("bye") or p["me"]["removed"])
        assert "has removed you" in str(told)
    with pytest.raises(Refusal) as refused:
        served.type("remove Olga")
    assert refused.value.code == "not_in_lobby"
    assert play_out(tobin) == ["VERIFIED"]
    assert player(tobin, "Ada")["bot"] and player(tobin, "Gus")["bot"]
    tobin.wait(lambda: tobin["lobby"])
    assert [one["name"] for one in tobin["lobby"]["players"]] == ["Olga", "Tobin"]


def test_at_a_rematch_those_who_are_there_sit_before_those_with_no_page_open(served, hasty):
    players = [served.phone().join(name) for name in NAMES]
    served.start(*players)
    gone = served.phone().join("Wren")
    gone.close()
    until(lambda: any(one.asleep for one in served.hub.status.seats))
    play_out(*players)
    ada = players[0]
    ada.wait(lambda: ada["lobby"])
    assert ada["table"]["waiting"] == ["Wren"]
    back = served.phone(gone.token)
    back.wait(lambda: back["me"]["seated"])


def test_a_guest_leaves_and_the_game_goes_on(served, hasty):
    ada, tobin = served.phone().join("Ada"), served.phone().join("Tobin")
    served.start(ada, tobin)
    late = served.phone().join("Wren")
    late.type("leave")
    late.wait(lambda: not late["me"]["joined"] and not late["table"]["waiting"])
    tobin.type("leave")
    assert play_out(ada) == ["VERIFIED"]
    assert player(ada, "Tobin")["bot"]
    assert tobin["hand"] is None


def test_after_a_game_come_the_record_the_replay_the_standings_and_a_rematch(served):
    ada = served.phone().join("Ada")
    served.start(ada)
    first = ada["game"]["id"]
    assert download(served.link, f"{first}.aquarius") is None
    assert play_out(ada) == ["VERIFIED"]
    assert audit_files([download(served.link, ada["end"]["record"])]).game == first
    assert b"VERIFIED" in download(served.link, ada["end"]["replay"])
    assert b'lang="cs"' in download(served.link, ada["end"]["replay"], "cs")
    assert b"Ada" in download(served.link, ada.wait(lambda: ada["standings"]["page"]))
    ada.wait(lambda: ada["lobby"] and not ada["me"]["first"])
    served.start(ada)
    assert ada["game"]["id"] != first


def test_a_guest_keeps_their_rating_from_night_to_night(monkeypatch, hasty):
    def night(arrive, games):
        with toy_crypto(), Served(chain=3) as table:
            phone = arrive(table)
            table.start(phone)
            play_out(phone)
            phone.wait(lambda: phone["standings"]["games"] == games and not phone["me"]["first"])
        people = [one for one in phone["standings"]["players"] if not one["bot"]]
        return table.link, phone.token, sorted(o["played"] for o in people if "Ada" in o["player"])

    def with_the_same_browser(table):
        phone = table.phone(token)
        assert (phone["me"]["name"], phone["me"]["joined"]) == ("Ada", False)
        return phone.join("Ada Lee")

    def at_another_address(table):
        phone = table.phone().join("Ada Lee")
        phone.do("claim", name=phone.wait(lambda: phone["me"]["claimable"]))
        table.type("give ada lee")
        phone.wait(lambda: phone.closed)
        return table.phone(phone.token)

    monkeypatch.setattr("aquarius_lan.storage.lobbies.LINK_SECONDS", 0)
    first, token, played = night(lambda table: table.phone().join("Ada"), 1)
    assert played == [1]
    second, _token, played = night(with_the_same_browser, 2)
    assert played == [2]
    assert first != second and first.split("/")[2] == second.split("/")[2]
    assert night(at_another_address, 3)[2] == [3]
    # A namesake who claims nothing is a stranger, with whom a new group begins.
    assert night(lambda table: table.phone().join("Ada Lee"), 1)[2] == [1]


def test_guests_in_the_lobby_outlast_a_restart_that_comes_soon(monkeypatch):
    everyone = ["Olga", "Ada", "Tobin"]
    with toy_crypto():
        with Served() as first:
            ada, gone = first.phone().join("Ada"), first.phone().join("Tobin")
            gone.close()
            site = first.hub.invitations.site()
            until(lambda: [guest for guest in first.call(list, site._guests) if not guest.pages])
        assert ada.wait(lambda: ada.all("bye"))[0]["code"] == "closed"
        with Served() as second:
            back = second.phone(ada.token)
            back.wait(lambda: [one["name"] for one in back["lobby"]["players"]] == everyone)
            assert (second.link, back["me"]["joined"]) == (first.link, True)
        monkeypatch.setattr("aquarius_lan.storage.lobbies.RETURN_SECONDS", 0)
        with Served() as third:
            assert not third.phone(ada.token)["me"]["joined"]


def test_the_clock_and_a_nudge_reach_the_page(served):
    served.type("clock 60")
    phones = [served.phone().join("Ada"), served.phone().join("Tobin")]
    phones[0].wait(lambda: phones[0]["lobby"]["clock"] == 60)
    served.start(*phones)
    slow = until(lambda: next((phone for phone in phones if phone["legal"]), None))
    other = next(phone for phone in phones if phone is not slow)
    assert other.wait(lambda: other["clock"] and other["clock"]["seat"] == slow["me"]["seat"])
    other.type("nudge")
    assert other["me"]["name"] in slow.wait(lambda: slow.all("ring"))[0]["text"]
    assert not other.all("ring")


def test_a_sixth_person_queues_and_is_told(served):
    phones = [served.phone().join(name) for name in (*NAMES, "Wren")]
    wren = phones[-1]
    wren.wait(lambda: wren["table"]["waiting"] == ["Wren"] and wren["me"]["promise"])
    phones[0].type("leave")
    phones[0].wait(lambda: not phones[0]["me"]["joined"])
    wren.wait(lambda: wren["me"]["seated"])


@pytest.mark.extended
def test_a_guest_s_forced_pass_is_made_even_where_a_program_makes_its_own(hasty):
    for _game in range(20):
        with toy_crypto(), Served("kids", chain=12) as table:
            guests = [table.phone().join(name) for name in NAMES]
            table.start(*guests)
            assert play_out(*guests) == ["VERIFIED"] * 4
        if any(f"{name} passed." in guests[0].lines for name in NAMES):
            return
    pytest.fail("No guest ever had to pass.")


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_page_is_not_told_what_to_type(served, language):
    mira = served.phone(language=language).join("Mira")
    served.start(mira)
    mira.type("pause")
    mira.wait(lambda: mira["game"]["paused"] and mira["game"]["status"] in mira.lines)
    mira.type("sit out")
    promise = mira.wait(lambda: mira["me"]["promise"])
    assert "resume" not in " ".join(mira.lines)
    assert promise.startswith("Mira") and "sit in" not in promise
