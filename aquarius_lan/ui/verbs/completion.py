"""What can come next on a line: only what makes sense at this table, at this moment."""

from __future__ import annotations

from aquarius_lan.engine.cards import WILD
from aquarius_lan.engine.moves import Move, MoveCard, Place, Zap
from aquarius_lan.engine.view import View
from aquarius_lan.ui.cells import cell_name
from aquarius_lan.ui.parsing.card_words import ACTION_WORDS
from aquarius_lan.ui.parsing.drafts import read_draft
from aquarius_lan.ui.parsing.names import matching, words_of
from aquarius_lan.ui.parsing.notation import choices, write_move
from aquarius_lan.ui.snapshot import Snapshot, Stage, player_names
from aquarius_lan.ui.verbs.catalogue import BY_NAME


def completions(line: str, snapshot: Snapshot) -> list[str]:
    """Whole lines that this one could become. One that ends in a space wants more."""
    words = words_of(line)
    if not words or line[-1].isspace():
        words.append("")
    view = None if snapshot.stage is Stage.END else snapshot.view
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
    if not head:
        return _first_words(snapshot, view)
    if (verb := BY_NAME.get(head)) and verb.takes:
        return list(verb.takes[0].suggestions(snapshot))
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
        words.append("pass")
    alone: dict[str, bool] = {}
    for verb in (BY_NAME[name] for name in snapshot.offers):
        alone.setdefault(verb.word, verb.stands_alone)
    return [*words, *(word if bare else f"{word} " for word, bare in alone.items())]


def _next_word(move: Move, from_start: bool, view: View, players: tuple[str, ...]) -> str:
    if isinstance(move, MoveCard) and from_start:
        return f"{cell_name(move.source)} "
    if isinstance(move, Place | Zap | MoveCard):
        return cell_name(move.at)
    # What is left of the line after the action's two words.
    return "".join(write_move(move, view, players).removeprefix("wild ").split(" ", 2)[2:])
