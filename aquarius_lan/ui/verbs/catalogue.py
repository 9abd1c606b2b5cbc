"""The table of verbs: everything that a person can type or tap, apart from moves.

Parsing, completion, `help`, permissions, offers and the page's menu all read this table, so a new
verb is one more row. `Verb` says what each field means. `help` lists the verbs in this order.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from aquarius_lan.bots import LEVELS
from aquarius_lan.engine.rules import RULE_SETS
from aquarius_lan.fair.log.charter import Seat
from aquarius_lan.net.api import commands
from aquarius_lan.net.api.settings import CLOCK, RULES, SETTINGS, Setting
from aquarius_lan.ui.i18n import N_, pgettext
from aquarius_lan.ui.parsing.values import CENTIMETRES
from aquarius_lan.ui.snapshot import RUNNING, Arguments, Offer, Snapshot, Stage
from aquarius_lan.ui.text.settings import SETTING_WORDS
from aquarius_lan.ui.verbs import conditions, making, menu, parameters
from aquarius_lan.ui.verbs.menu import MenuEntry
from aquarius_lan.ui.verbs.parameters import (
    FreeText,
    HairLength,
    NewName,
    OneOf,
    OnOffOrHost,
    OnOrOff,
    Somebody,
    Successor,
)
from aquarius_lan.ui.verbs.verb import (
    AddBot,
    Ask,
    Give,
    GoTo,
    HelpSection,
    Invite,
    KeepGoal,
    RematchAt,
    Role,
    Topic,
    Verb,
)

_DEALT = RUNNING | {Stage.END}
_SEAT_IN_LOBBY = (conditions.a_lobby, conditions.a_seat)

_looking = partial(Verb, section=HelpSection.LOOKING, who=Role.ANYONE)
_between_games = partial(Verb, section=HelpSection.LOBBY, when={Stage.LOBBY, Stage.END})


def _asks(topic: Topic) -> Callable[..., Ask]:
    return lambda _snapshot, argument="": Ask(topic, argument)


def _for_setting(setting: Setting[Any]) -> Verb:
    words = SETTING_WORDS[setting]
    verb = _between_games(
        setting.word,
        partial(making.propose, setting),
        help=words.help,
        takes=(parameters.for_setting(setting, words.example),),
        needs=_SEAT_IN_LOBBY if setting is RULES or setting.house_rule else (),
        useful=lambda snapshot: snapshot.lobby and snapshot.lobby.own_seats,
        choices=lambda _snapshot: [(choice,) for choice in setting.choices],
    )
    if setting is not CLOCK:
        return verb
    return replace(
        verb,
        makes=making.clock,
        when={*verb.when, *RUNNING},
        useful=conditions.has_say_on_clock,
        choices=conditions.clocks,
    )


_CARDS = N_("see your goal, or keep it in view; your cards")
_BOARD = N_("the cards on the table; your legal moves")
_QUESTIONS = N_("where chains can grow; one cell; the latest moves")
_COMPANY = N_("who is here, and the score; what has happened")
_MANUAL = N_("the rules; this list; the size of the cards")
_BREAK = N_("take a break; go on")
_AFTER = N_("after a game: play again; look back")
_COACH = N_("after a game: your costliest moves; try one again")
_READY = N_("agree to start with these players and rules, or take it back")

READ_RULES = _looking(
    "rules",
    _asks(Topic.RULES),
    key="manual",
    help=_MANUAL,
    takes=(OneOf("", lambda _snapshot: list(RULE_SETS)),),
)
"""In the lobby, `rules NAME` is the verb of the setting instead."""

VERBS: tuple[Verb, ...] = (
    _looking(
        "goal",
        lambda _snapshot, on=None: Ask(Topic.GOAL) if on is None else KeepGoal(on),
        help=_CARDS,
        takes=(OnOrOff("[on|off]"),),
        when=RUNNING,
        useful=conditions.sees_cards,
        choices=lambda snapshot: [()] if snapshot.shared else [(), (not snapshot.goal_in_view,)],
        menu=menu.goal,
    ),
    _looking("hand", _asks(Topic.HAND), help=_CARDS, when=RUNNING, useful=conditions.sees_cards),
    _looking("table", _asks(Topic.TABLE), help=_BOARD, when=_DEALT),
    _looking(
        "moves",
        _asks(Topic.MOVES),
        help=_BOARD,
        takes=(FreeText("[CARD]"),),
        when=RUNNING,
        useful=conditions.sees_cards,
    ),
    _looking("chains", _asks(Topic.CHAINS), help=_QUESTIONS, when=_DEALT),
    _looking(
        "look",
        _asks(Topic.LOOK),
        help=_QUESTIONS,
        takes=(FreeText("CELL", example="n50"),),
        when=_DEALT,
    ),
    _looking("last", _asks(Topic.LAST), help=_QUESTIONS, when=_DEALT),
    _looking(
        "hint",
        _asks(Topic.HINT),
        help=N_("a good move and its reason; the table is told"),
        needs=(conditions.hints_on,),
        when=RUNNING,
        useful=conditions.is_to_move,
        costly=True,
    ),
    _looking("players", _asks(Topic.PLAYERS), help=_COMPANY, synonyms=("score",)),
    _looking("log", _asks(Topic.LOG), help=_COMPANY),
    _looking("standings", _asks(Topic.STANDINGS), help=N_("tonight's score, and the ratings")),
    READ_RULES,
    _looking("help", _asks(Topic.HELP), help=_MANUAL, takes=(FreeText(""),), synonyms=("?",)),
    _looking("zoom", _asks(Topic.ZOOM), help=_MANUAL, when=_DEALT),
    Verb(
        "say",
        making.say,
        help=N_("chat"),
        takes=(FreeText("TEXT"),),
        who=Role.PERSON,
        synonyms=("chat",),
        costly=True,
    ),
    Verb(
        "nudge",
        lambda snapshot: commands.Nudge(making.caller(snapshot)),
        help=N_("ring for the player whose turn it is"),
        who=Role.PLAYER,
        when={Stage.PLAY},
        useful=conditions.waits_for_a_person,
    ),
    Verb(
        "pause",
        lambda snapshot: commands.Pause(making.caller(snapshot)),
        help=_BREAK,
        who=Role.PLAYER,
        when={Stage.PLAY},
        useful=conditions.plays,
        menu=lambda _snapshot: MenuEntry(pgettext("page", "Take a break"), "pause"),
    ),
    Verb(
        "resume",
        lambda _snapshot: commands.Resume(),
        help=_BREAK,
        who=Role.PLAYER,
        when={Stage.BREAK},
        useful=conditions.plays,
        menu=lambda _snapshot: MenuEntry(pgettext("page", "Play on"), "play"),
    ),
    Verb(
        "skip",
        making.skip,
        help=N_("vote to go on without someone"),
        takes=(Somebody("[NAME]", conditions.seat_names, completes=conditions.other_players),),
        when=RUNNING | {Stage.DEAL},
        useful=lambda snapshot: snapshot.votes,
        choices=conditions.skippable,
        menu=menu.skip,
    ),
    Verb(
        "admit",
        lambda snapshot, name: commands.Admit(conditions.seats_by_any_name(snapshot)[name]),
        help=N_("vote to let someone back"),
        takes=(
            Somebody(
                "NAME", conditions.seat_names, example="NAME", completes=conditions.other_players
            ),
        ),
        when=RUNNING,
        useful=lambda snapshot: snapshot.votes,
        choices=conditions.skipped,
        menu=menu.admit,
    ),
    Verb(
        "invite",
        lambda _snapshot, how=True: Invite(True, how) if isinstance(how, str) else Invite(how),
        help=N_("offer seats to phones; admit nobody new"),
        takes=(OnOffOrHost("[off|ADDRESS]"),),
        useful=conditions.own_seats,
        choices=lambda snapshot: (
            [(), (False,), *((host,) for host in snapshot.other_hosts)] if snapshot.web else [()]
        ),
        menu=menu.invite,
    ),
    Verb(
        "take",
        making.take,
        help=N_("ask for the seat of a bot, or of a player who is away"),
        takes=(
            Somebody("NAME", conditions.seat_names, example="NAME", completes=conditions.takeable),
        ),
        who=Role.PERSON,
        when=RUNNING,
        useful=conditions.takeable,
        choices=lambda snapshot: [(name,) for name in conditions.takeable(snapshot)],
        menu=menu.take,
        costly=True,
    ),
    Verb(
        "give",
        lambda _snapshot, name: Give(name),
        help=N_("agree to a request for a seat, a new device or earlier games"),
        takes=(FreeText("NAME", example="NAME", completes=conditions.askers),),
        useful=lambda snapshot: conditions.own_seats(snapshot) or snapshot.votes,
    ),
    Verb(
        "remove",
        making.remove,
        help=N_("send a guest away; between games, a stranger too"),
        takes=(
            Somebody(
                "NAME", conditions.names_for_remove, example="NAME", completes=conditions.removable
            ),
        ),
        needs=(conditions.a_lobby_or_a_guest,),
        useful=conditions.own_seats,
        choices=lambda snapshot: [(name,) for name in conditions.removable(snapshot)],
        menu=menu.remove,
    ),
    Verb(
        "abandon",
        lambda _snapshot: commands.Abandon(),
        help=N_("vote to end the game"),
        when=RUNNING | {Stage.DEAL},
        useful=lambda snapshot: snapshot.votes,
        menu=menu.abandon,
    ),
    Verb(
        "rematch",
        lambda _snapshot, level=None: RematchAt(level) if level else commands.Ready(),
        help=_AFTER,
        takes=(OneOf("", lambda _snapshot: LEVELS),),
        who=Role.PERSON,
        when={Stage.END},
        useful=lambda snapshot: conditions.readiness(snapshot) is not None,
    ),
    Verb(
        "replay",
        _asks(Topic.REPLAY),
        help=_AFTER,
        who=Role.ANYONE,
        when={Stage.END},
        useful=conditions.can_replay,
        costly=True,
    ),
    Verb(
        "review",
        _asks(Topic.REVIEW),
        help=_COACH,
        takes=(FreeText("[NAME]", completes=conditions.seat_names),),
        who=Role.ANYONE,
        useful=conditions.can_review,
    ),
    Verb(
        "retry",
        _asks(Topic.RETRY),
        help=_COACH,
        takes=(FreeText("[TURN]"),),
        who=Role.PERSON,
        useful=conditions.can_review,
    ),
    Verb(
        "export",
        _asks(Topic.EXPORT),
        help=N_("after a game: save it as a web page"),
        takes=(FreeText("[FILE]"),),
        when={Stage.END},
        useful=conditions.has_verdict,
    ),
    Verb(
        "resign",
        making.resign,
        help=N_("give up this game, and watch the rest"),
        takes=(Somebody("[NAME]", lambda snapshot: list(conditions.people_playing(snapshot))),),
        who=Role.PLAYER,
        needs=(conditions.a_seat_in_the_game,),
        when=RUNNING,
        menu=menu.resign,
    ),
    Verb(
        "leave",
        making.leave,
        help=N_("go for good; that watcher, or a bot, plays on"),
        takes=(
            Successor(
                "[NAME]", conditions.names_for_leave, completes=lambda snapshot: snapshot.watchers
            ),
        ),
        who=Role.PERSON,
        useful=conditions.can_leave,
        choices=conditions.ways_to_leave,
        menu=menu.leave,
    ),
    Verb(
        "quit",
        lambda _snapshot: commands.Quit(),
        help=N_("leave; your seat is kept for you"),
        menu=menu.end_program,
        synonyms=("exit",),
    ),
    _between_games(
        "ready",
        lambda _snapshot: commands.Ready(),
        help=_READY,
        who=Role.PERSON,
        useful=lambda snapshot: conditions.readiness(snapshot) is False,
    ),
    _between_games(
        "unready",
        lambda _snapshot: commands.Ready(False),
        help=_READY,
        who=Role.PERSON,
        useful=conditions.readiness,
    ),
    _between_games(
        "name",
        making.rename,
        help=N_("change your name"),
        takes=(NewName("NAME", example="NAME"),),
        who=Role.PERSON,
        needs=(conditions.a_name_to_change,),
        when=frozenset(Stage),
    ),
    _between_games(
        "claim",
        making.claim,
        help=N_("ask for the games that you played here on another device"),
        takes=(FreeText("[NAME]"),),
        who=Role.PERSON,
        needs=_SEAT_IN_LOBBY,
    ),
    _between_games(
        "hair",
        making.hair,
        help=N_("give your hair's length: the longest starts"),
        takes=(
            HairLength("CM|off", example="30", units=CENTIMETRES),
            Somebody("[NAME]", conditions.own_names),
        ),
        who=Role.PERSON,
        needs=_SEAT_IN_LOBBY,
    ),
    _between_games(
        "bot add",
        lambda _snapshot, level=None: AddBot(level),
        help=N_("bring a bot, of a level from easy to hard"),
        takes=(OneOf("[LEVEL]", lambda _snapshot: LEVELS),),
        needs=_SEAT_IN_LOBBY,
        useful=conditions.has_room,
        choices=lambda _snapshot: [(level,) for level in LEVELS],
        synonyms=("bots",),
    ),
    _between_games(
        "bot remove",
        making.remove_bot,
        help=N_("send your last bot away"),
        takes=(Somebody("", conditions.own_bots),),
        needs=(*_SEAT_IN_LOBBY, conditions.an_own_bot),
    ),
    _between_games(
        "also",
        lambda _snapshot, name: commands.AddSeat(Seat(name)),
        help=N_("seat one more person at this laptop"),
        takes=(NewName("NAME", example="NAME"),),
        needs=_SEAT_IN_LOBBY,
    ),
    *map(_for_setting, SETTINGS),
    _between_games(
        "sit",
        making.sit,
        help=N_("give up your seat in the next game; queue for one"),
        takes=(
            OneOf("out|in", lambda _snapshot: ("out", "in"), example="out"),
            Somebody("[NAME]", conditions.own_people),
        ),
        who=Role.PERSON,
        needs=(conditions.a_seat,),
        when=frozenset(Stage),
        choices=conditions.ways_to_sit,
        menu=menu.sit,
    ),
    _between_games(
        "go",
        lambda _snapshot, table: GoTo(table),
        help=N_("while you sit alone: move to another open table"),
        takes=(OneOf("TABLE", lambda snapshot: snapshot.elsewhere, example="TABLE"),),
        needs=(conditions.another_table,),
        choices=lambda snapshot: [(table,) for table in snapshot.elsewhere],
        menu=menu.go,
    ),
)
BY_NAME = {verb.name: verb for verb in VERBS}


def offers_of(snapshot: Snapshot) -> dict[str, Offer]:
    return {verb.name: offer for verb in VERBS if (offer := verb.offer(snapshot))}


def menu_of(snapshot: Snapshot) -> list[tuple[Verb, Arguments, MenuEntry]]:
    """What anybody may do comes before the operator's entries, and the mildest comes first."""
    entries = [
        (verb, arguments, entry)
        for verb in VERBS
        if verb.menu
        for arguments in snapshot.choices(verb.name)
        if (entry := verb.menu(snapshot, *arguments))
    ]
    return sorted(
        entries,
        key=lambda one: (one[0].who is Role.OPERATOR, one[0].section is not HelpSection.LOBBY),
    )
