"""The review, a turn tried again, and a person's games, at a real table."""

import threading

from aquarius_lan.ui.text import coach


def whole(phone, what, **fields):
    """Asks as the page does, until the reply is more than the progress."""
    while "waiting" in (reply := phone.do(what, **fields)):
        pass
    return reply


def played(served):
    mira = served.phone().join("Mira")
    served.type("hints off")
    served.start(mira)
    mira.play_out()
    return mira


def test_a_turn_is_tried_again_on_one_screen_only_and_a_rematch_ends_that(served):
    mira = played(served)
    review = whole(mira, "review")
    assert review["players"][review["seat"]] == "Mira" and review["chances"][-1] in (0, 50, 100)
    report, number = served.hub.judged.report, review["slips"][0]["number"]
    turn, log = report.trace.turns[number - 1], len(served.hub.log)
    assert turn.seat == review["seat"]

    mira.type("retry")
    legal = mira.wait(lambda: mira["legal"])
    assert [one["card"] for one in mira["hand"]["cards"]] == list(turn.before.hands[turn.seat])
    assert "resign" not in mira["me"]["offers"]
    at = {"game": legal["game"], "number": legal["number"]}
    made = report.trace.to_json()["turns"][number - 1]["move"]
    assert "the move that was played" in mira.do("play", **at, move=made)["reason"]
    better = mira.do("hint", **at)
    assert better["reason"] in review["slips"][0]["advice"]
    assert "Well done" in mira.do("play", **at, move=better["move"])["reason"]
    assert mira.ask("type", line="retry 999")["code"] == "no_such_turn"
    assert len(served.hub.log) == log and served.call(served.operator.snapshot).stage == "end"

    served.type("ready")
    mira.type("ready")
    mira.wait(lambda: mira["game"]["id"] not in (report.game, legal["game"]) and mira["hand"])
    assert not mira["me"]["retrying"]
    assert whole(mira, "review", game=report.game)["slips"] == review["slips"]
    assert mira.ask("type", line="retry")["code"] == "game_is_on"


def test_a_guest_gets_their_own_games_and_a_newcomer_none(served):
    mira = played(served)
    [game] = whole(mira, "games")["games"]
    assert "against Olga" in game["headline"] and "lost per move" in game["facts"][1]
    stranger = served.phone().join("Sam")
    assert whole(stranger, "games")["games"] == []
    assert stranger.ask("review")["code"] == "no_open_game"
    assert stranger.ask("review", game=game["game"])["code"] == "not_your_game"
    assert stranger.ask("type", line="retry 1")["code"] == "no_open_game"


def test_the_table_goes_on_while_a_slow_review_shows_its_progress(served, monkeypatch):
    go_on, review = threading.Event(), coach.review

    def slow(trace, progress):
        progress(0.5)
        go_on.wait(60)
        return review(trace, progress)

    monkeypatch.setattr(coach, "review", slow)
    mira = played(served)
    try:
        while mira.do("review")["progress"] is None:
            pass
        mira.type("say still here")
        assert mira.do("review")["progress"] == 0.5
    finally:
        go_on.set()
    assert whole(mira, "review")["summary"]
