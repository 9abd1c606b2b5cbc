"""Lines as Czech and Ukrainian players type them, and sentences that are no commands."""

import pytest

from aquarius_lan.engine.cards import Action
from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.net.api import commands
from aquarius_lan.ui.i18n import LANGUAGES, speaking
from aquarius_lan.ui.parsing.card_words import ACTION_WORDS, card_in_english
from aquarius_lan.ui.text.cards import action_name
from aquarius_lan.ui.verbs.parser import is_sentence
from tests.ui.kit import dealt, lobby_of, refused_with, request_of, snapshot_of

CARDS = ("A|E", "zap", "*", "rotate-goals")


def game(hand=CARDS):
    return snapshot_of(dealt(hand))


@pytest.mark.parametrize(
    ("language", "line", "usual"),
    [
        ("en", "1 р50", "1 p50"),
        ("en", "1Р50", "1 p50"),
        ("en", "1р н49", "1r n49"),
        ("en", "zap н50", "zap n50"),
        ("en", "+ přé", "1 p50"),
        ("en", "ě nřé", "zap n50"),
        ("en", "Air/Earth p50", "1 p50"),
        ("en", "wild trade goals spare+", "wild trade goals spare1"),
        ("cs", "Sebrání n50", "zap n50"),
        ("cs", "sebrani n50", "zap n50"),
        ("cs", "Země/Vzduch p50", "1 p50"),
        ("cs", "Rotace cílů doprava", "rotate goals right"),
        ("cs", "rotace doleva", "rotate goals left"),
        ("cs", "Žolík Výměna cílů rezerva 1", "wild trade goals spare1"),
        ("cs", "žolík výměna karet Žofie", "wild trade hands Žofie"),
        ("uk", "Хап н50", "zap n50"),
        ("uk", "Джокер р50", "wild p50"),
        ("uk", "Повітря/Земля р50", "1 p50"),
        ("uk", "зсув цілей ліворуч", "rotate goals left"),
        ("uk", "Джокер обмін картами Оля", "wild trade hands Оля"),
    ],
)
def test_a_move_is_taken_in_the_players_own_letters_and_words(language, line, usual):
    with speaking(language):
        assert request_of(line, game()) == request_of(usual, game())


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("action", Action)
def test_every_actions_name_can_be_typed(language, action):
    with speaking(language):
        assert card_in_english(action_name(action).split()) == ACTION_WORDS[action].split()


@pytest.mark.parametrize(
    ("line", "usual"), [("hair šé", "hair 30"), ("chain ř", "chain 5"), ("clock čřs", "clock 45")]
)
def test_the_czech_top_row_gives_any_number(line, usual):
    assert request_of(line, lobby_of()) == request_of(usual, lobby_of())


def test_names_and_chat_stay_as_typed():
    assert request_of("name Šéř", lobby_of()).seat.name == "Šéř"
    assert request_of("say р50 ěšč", lobby_of()) == commands.Say("р50 ěšč")


def test_a_name_that_two_shapes_share_needs_the_number():
    with refused_with("number of a card"):
        request_of("Air/Earth p50", game(("A|E", "A/E", "S", "S")))


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        *[(line, True) for line in ("hello all", "čau", "привіт усім", "+1 to that", "ok")],
        *[(line, True) for line in ("pass the salt", "move faster", "ready when you are")],
        *[(line, True) for line in ("water is wet", "leave me alone", "skip this one please")],
        *[(line, False) for line in ("zap n99", "zpa n50", "rade goals Ann", "1 x99", "р50")],
        *[(line, False) for line in ("skip Nobody", "rotate goals sideways", "chain 5", "pass")],
    ],
)
def test_a_sentence_is_told_from_a_command_gone_wrong(line, offered):
    with pytest.raises(Refusal) as refused:
        request_of(line, game())
    assert is_sentence(line, refused.value) == offered
