"""What can come next on a line: only what makes sense at this table, at this moment."""

from __future__ import annotations

from aquarius_lan.bots import LEVELS
from aquarius_lan.engine.cards import WILD
from aquarius_lan.engine.moves import Move, MoveCard, Place, Zap
from aquarius_lan.engine.rules import RULE_SETS
from aquarius_lan.engine.view import View
from aquarius_lan.ui.cells import cell_name
from aquarius_lan.ui.parsing.card_words import ACTION_WORDS
from aquarius_lan.ui.parsing.drafts import read_draft
from aquarius_lan.ui.parsing.names import matching, words_of
from aquarius_lan.ui.parsing.notation import choices, write_move
from aquarius_lan.ui.parsing.parser import LOBBY_WORDS
from aquarius_lan.ui.snapshot import Snapshot, player_names

_ALWAYS = ("say ", "help", "rules", "log", "players", "quit")
_PLAYING = ("goal", "hint", "hand", "moves", "pass", "pause", "resume", "skip", "admit ", "abandon")
_SEATED = ("nudge", "resign", "leave")


def completions(line: str, snapshot: Snapshot) -> list[str]:
    """Whole lines that this one could become. One that ends in a space wants more."""
    words = words_of(line)
    if not words or line[-1].isspace():
        words.append("")
    view = snapshot.view if snapshot.game and not snapshot.game.ending else None
    found: list[str] = []
    # A name may have spaces, so any number of the last words can be the start of one.
    for count in range(min(len(words), 4)):
        head, start = " ".join(words[:count]), " ".join(words[count:])
        options = _after(head.lower(), snapshot, view)
        fitting = [word for word in options if word.lower().startswith(start.lower())]
        if head and not fitting:
            fitting = matching(start, options)
        found += [f"{head} {word}".lstrip() for word in fitting]
    finished = " ".join(words).lower() if not words[-1] else None
    return [whole for whole in dict.fromkeys(found) if whole.lower() != finished]


def _after(head: str, snapshot: Snapshot, view: View | None) -> list[str]:
    match head:
        case "":
            return _first_words(snapshot, view)
        case "rules":
            return list(RULE_SETS)
        case "bot":
            return ["add", "remove"]
        case "bot add":
            return list(LEVELS)
        case "move-bonus" | "strict":
            return ["on", "off"]
        case "clock" | "first to":
            return ["off"]
        case "sit":
            return ["out", "in"]
        case "bot remove" if snapshot.lobby:
            return [player.name for player in snapshot.lobby.players if player.mine and player.bot]
        case "remove" if snapshot.lobby:
            return [*(player.name for player in snapshot.lobby.players), *snapshot.watchers]
        case "remove":
            return list(snapshot.guests)
        case "skip" | "admit" if snapshot.game:
            return [player.person for player in snapshot.game.players if not player.mine]
        case "leave":
            return list(snapshot.watchers)
    if view is None:
        return []
    players = player_names(snapshot)
    draft = read_draft(head, view, players)
    if draft is None or draft.needs is None:
        return []
    words = [_next_word(move, draft.source is None, view, players) for move in choices(draft, view)]
    return list(dict.fromkeys(words))


def _first_words(snapshot: Snapshot, view: View | None) -> list[str]:
    words: list[str] = []
    if view:
        words += [f"{typed} " for action, typed in ACTION_WORDS.items() if action in view.hand]
        if WILD in view.hand and view.rules.wild_as_action:
            words += [f"wild {ACTION_WORDS[action]} " for action in view.rules.actions]
        words += [*_PLAYING, *_SEATED]
    if snapshot.game:
        words += [
            "zoom",
            "table",
            *(["rematch", "replay", "export"] if snapshot.game.report else []),
        ]
    if snapshot.lobby:
        words += ["ready", "unready", *(f"{word} " for word in LOBBY_WORDS)]
        words += ["clock ", "strict ", "first to "]
    elif not snapshot.people:
        words.append("name ")
    if snapshot.guests:
        words.append("remove ")
    if snapshot.seats:
        words.append("sit ")
    return [*words, *_ALWAYS]


def _next_word(move: Move, from_start: bool, view: View, players: tuple[str, ...]) -> str:
    if isinstance(move, MoveCard) and from_start:
        return f"{cell_name(move.source)} "
    if isinstance(move, Place | Zap | MoveCard):
        return cell_name(move.at)
    # What is left of the line after the action's two words.
    return "".join(write_move(move, view, players).removeprefix("wild ").split(" ", 2)[2:])
