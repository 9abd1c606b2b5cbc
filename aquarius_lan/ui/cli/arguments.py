"""Every command and flag. This module imports nothing heavy, so that `--help` is instant."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any, NamedTuple

from aquarius_lan.bots import LEVELS
from aquarius_lan.net.api.settings import RULES, SETTINGS, Setting, Switch, Whole
from aquarius_lan.ui.cli.parser import Parser
from aquarius_lan.ui.errors import Failure, did_you_mean
from aquarius_lan.ui.i18n import LANGUAGES, N_, _
from aquarius_lan.ui.invocation import program
from aquarius_lan.ui.parsing import values
from aquarius_lan.ui.text.settings import SETTING_WORDS

ASK = object()
"""The value of a `--password` that stands alone."""
_DAY = 24 * 60 * 60
_LEADING = {"--lang": 2, "--interface": 2, "--ascii": 1, "--plain": 1}
"""Flags that may also stand before the command, and how many words each takes up."""


def _play(parser: Parser) -> None:
    parser.section(_("You"))
    parser.value("--name", "NAME", values.name, _("your name (default: the last one used)"))
    hair = values.amount(values.LONGEST_HAIR, *values.CENTIMETRES)
    parser.value("--hair", "CM", hair, _("your hair's length: the longest starts"))
    also = _("one more person at this laptop; can be repeated")
    parser.value("--also", "NAME", values.name, also, action="append", default=[])
    parser.choice("--auto", "LEVEL", LEVELS, _("let a bot play your seat"))
    parser.section(_("The table"))
    parser.value("--table", "NAME", values.name, _("sit at this table, or open it"))
    players = _("say ready by itself once N seats, bots included, are taken")
    parser.value("--players", "N", values.whole(*values.SEATS), players)
    parser.switch("--solo", _("play without a network, and start at once"))
    parser.switch("--new", _("start a new game, even if one is unfinished"))
    parser.section(_("Browsers"))
    web = _("offer seats to phones and other browsers")
    parser.value("--web", "PORT", values.whole(0, 2**16 - 1), web, nargs="?", const=0)
    parser.switch("--browser", _("play your own seat in your browser"))
    parser.section(_("Bots"))
    bots = values.whole(0, values.SEATS[1] - 1)
    parser.value("--bots", "N", bots, _("how many bots this laptop brings"))
    levels = _("easy, novice, casual, normal (default), sharp or hard")
    parser.choice("--level", "LEVEL", LEVELS, levels, default="normal")
    pace = _("a bot's least time for a move (default: 1; 0 with --json)")
    parser.value("--pace", "SECONDS", values.amount(_DAY, "s"), pace)
    parser.section(_("The rules that you propose"))
    _setting_flags(parser, SETTINGS)
    _table_flags(parser)


def _watch(parser: Parser) -> None:
    parser.value("table", "TABLE", values.name, _("the table's name"))
    parser.value("--name", "NAME", values.name, _("your name (default: the last one used)"))
    _table_flags(parser)


def _table_flags(parser: Parser) -> None:
    parser.section(_("Network"))
    private = _(
        "a private table: asks for its password (or set AQUARIUS_PASSWORD); "
        "others on this computer can see a TEXT given here"
    )
    parser.value("--password", "TEXT", values.password, private, nargs="?", const=ASK)
    _join_flag(parser)
    parser.value("--port", "N", values.whole(0, 2**16 - 1), _("listen on this port"))
    _interface_flag(parser)
    _screen_flags(parser)
    parser.switch("--json", _("no screen: events out, commands in"))


def _join_flag(parser: Parser) -> None:
    meaning = _("reach a laptop that is not found by itself")
    parser.value("--join", "HOST:PORT", str.strip, meaning)


def _interface_flag(parser: Parser) -> None:
    meaning = _("use only this local address (or set AQUARIUS_INTERFACE)")
    parser.value("--interface", "ADDRESS", str.strip, meaning)


def _screen_flags(parser: Parser) -> None:
    parser.section(_("Screen"))
    parser.switch("--no-mouse", _("leave the mouse to the terminal"))


def _setting_flags(parser: Parser, settings: Iterable[Setting[Any]]) -> None:
    for setting in settings:
        words = SETTING_WORDS[setting]
        flag, meaning = setting.flag, _(words.flag_help)
        match setting.kind:
            case Switch():
                other = not setting.default
                parser.add(flag, meaning, action="store_const", const=other, dest=setting.name)
            case Whole() as kind:
                parser.value(flag, words.metavar, values.of_kind(kind), meaning, dest=setting.name)
            case _:
                parser.choice(flag, words.metavar, _names(setting), meaning, dest=setting.name)


def _names(setting: Setting[Any]) -> list[str]:
    return [str(choice) for choice in setting.choices]


def _json_flag(parser: Parser) -> None:
    parser.switch("--json", _("print JSON"))


def _record(parser: Parser, how_many: str = "?") -> None:
    meaning = _("a file, the start of a game id, or - for standard input (default: the latest)")
    parser.value("record", "RECORD", str, meaning, nargs=how_many)


def _list(parser: Parser) -> None:
    parser.value("--wait", "SECONDS", values.amount(_DAY, "s"), _("how long to look"))
    _interface_flag(parser)
    _json_flag(parser)


def _verify(parser: Parser) -> None:
    _record(parser, "*")
    expect = _("the game id, or its start, that the record must have")
    parser.value("--expect", "GAME", values.game_id, expect)
    _json_flag(parser)


def _replay(parser: Parser) -> None:
    _record(parser)
    _screen_flags(parser)
    _json_flag(parser)


def _export(parser: Parser) -> None:
    _record(parser)
    parser.value("--output", "FILE.html", str, _("where to write the page"), required=True)


def _standings(parser: Parser) -> None:
    meaning = _("the table's name (default: the last one played at)")
    parser.value("table", "TABLE", values.name, meaning, nargs="?")
    group = _("which of the table's groups (default: 1, the one last played in)")
    parser.value("--group", "N", values.whole(1, 10**6), group, default=1)
    parser.value("--output", "FILE.html", str, _("where to write the page"))
    _json_flag(parser)


def _simulate(parser: Parser) -> None:
    bots = _("2 to 5 levels, from easy to hard, with commas between")
    parser.value("--bots", "LEVEL,LEVEL", values.levels, bots, required=True)
    games = _("how many games (default: 100)")
    parser.value("--games", "N", values.whole(1, 10**9), games, default=100)
    seed = _("the same seed gives the same games")
    parser.value("--seed", "N", values.whole(-(2**128), 2**128), seed)
    jobs = _("how many processes may play (default: one for each core)")
    parser.value("--jobs", "N", values.whole(1, 1024), jobs)
    _setting_flags(parser, (one for one in SETTINGS if one is RULES or one.house_rule))
    _json_flag(parser)
    parser.switch("--trace", _("print each game as a line of JSON, all cards open"))


def _rules(parser: Parser) -> None:
    meaning = _("rulebook (default), arena, first or kids")
    parser.choice("name", "NAME", _names(RULES), meaning, nargs="?", default="rulebook")


def _doctor(parser: Parser) -> None:
    _join_flag(parser)
    _interface_flag(parser)
    parser.value("--report", "FILE", str, _("also write the findings and the log, to send on"))


def _completion(parser: Parser) -> None:
    shells = ("bash", "zsh", "fish", "tcsh", "powershell")
    parser.choice("shell", "SHELL", shells, ", ".join(shells))


class _Command(NamedTuple):
    summary: str
    add_flags: Callable[[Parser], None]
    usage: str
    examples: tuple[str, ...]


COMMANDS = {
    "play": _Command(
        N_("Find or open a table, play, and verify the game at its end."),
        _play,
        "",
        (
            "",
            "--solo --bots 2 --level hard",
            "--table friday --name Mirabel --hair 40",
            "--table friday --password",
            "--table friday --join 192.168.1.20:41234",
            "--table friday --players 3 --auto normal --json",
        ),
    ),
    "list": _Command(N_("Show the tables on this network."), _list, "", ("", "--wait 5 --json")),
    "watch": _Command(
        N_("Watch a table's game."),
        _watch,
        "TABLE",
        ("friday", "friday --password", "friday --json"),
    ),
    "verify": _Command(
        N_("Check a game's record for cheating, offline."),
        _verify,
        "[RECORD ...]",
        ("", "3fa9c2", "mine.aquarius yours.aquarius --expect 3fa9c2e07b514d18"),
    ),
    "replay": _Command(
        N_("Step through a finished game, all cards open."),
        _replay,
        "[RECORD]",
        ("", "3fa9c2 --json"),
    ),
    "review": _Command(
        N_("Judge the moves of a finished game."), _replay, "[RECORD]", ("", "3fa9c2 --json")
    ),
    "export": _Command(
        N_("Write a game's replay and fairness report as one web page."),
        _export,
        "[RECORD] --output FILE.html",
        ("--output game.html", "3fa9c2 --output friday.html"),
    ),
    "games": _Command(
        N_("List past and unfinished games, and who won how often."), _json_flag, "", ("", "--json")
    ),
    "standings": _Command(
        N_("Show a table's score tonight, and its all-time ratings."),
        _standings,
        "[TABLE]",
        ("", "friday --output standings.html"),
    ),
    "simulate": _Command(
        N_("Play bots against each other."),
        _simulate,
        "--bots LEVEL,LEVEL",
        ("--bots normal,easy", "--bots hard,normal,normal --games 10 --seed 1 --trace"),
    ),
    "rules": _Command(N_("Read the rules."), _rules, "[NAME]", ("", "kids --lang cs")),
    "tutorial": _Command(
        N_("Learn the game by playing it, in three minutes."), _screen_flags, "", ("", "--plain")
    ),
    "doctor": _Command(
        N_("Find out why laptops do not see each other."),
        _doctor,
        "",
        ("", "--join 192.168.1.20:41234"),
    ),
    "completion": _Command(
        N_("Print a script that lets your shell complete these commands."),
        _completion,
        "SHELL",
        ("bash >> ~/.bashrc", "fish > ~/.config/fish/completions/aquarius-lan.fish"),
    ),
}


def asked_language(words: Sequence[str]) -> str | None:
    """`--lang`, read ahead of the rest so that help and refusals are in that language too."""
    parts = [part.strip().lower() for word in words for part in word.split("=", 1)]
    asked = [after for flag, after in pairwise(parts) if flag == "--lang"]
    return asked[-1] if asked and asked[-1] in LANGUAGES else None


def parse(words: Sequence[str]) -> argparse.Namespace:
    """With no command, the words are flags of `play`. Raises `SystemExit` after `--help`."""
    start = 0
    while start < len(words) and (flag := words[start].partition("="))[0] in _LEADING:
        start += 1 if flag[1] else _LEADING[flag[0]]
    first = words[start] if start < len(words) else "-"
    rest = [*words[:start], *words[start + 1 :]]
    if first == "help" and words[start + 1 :]:
        return parse([*rest, "--help"])
    if first in ("help", "-h", "--help"):
        overview(with_flags=False).parse_args(["--help"])
    if first == "--version":
        return argparse.Namespace(command="version")
    name, rest = ("play", list(words)) if first.startswith("-") else (first.lower(), rest)
    if name not in COMMANDS:
        problem = _('There is no command "{word}".').format(word=first)
        advice = _('See "{command} --help".').format(command=program())
        raise Failure(f"{problem} {did_you_mean(name, COMMANDS, advice)}")
    parser = Parser(prog=f"{program()} {name}")
    _describe(parser, name)
    try:
        return parser.read(rest)
    except Failure:
        # In `watch --password friday`, the only word that can name the table is no password.
        if name == "watch" and "--password" in rest:
            with suppress(Failure):
                return parser.read(sorted(rest, key=lambda word: word == "--password"))
        raise


def overview(with_flags: bool) -> Parser:
    """The parser that lists the commands. Only shell completion needs their flags in it."""
    parser = Parser(
        prog=program(),
        usage=f"{program()} [COMMAND] [OPTIONS]",
        description=_(
            "Aquarius, the card game, for friends with laptops on one network.\n"
            'With no command it runs "play". Every command has its own --help.'
        ),
        epilog=_examples(["", "tutorial", "play --solo", "verify"]),
    )
    parser.switch("--version", _("show the version"))
    _common_flags(parser)
    commands = parser.add_subparsers(title=_("Commands"), metavar="COMMAND", prog=program())
    for name, command in COMMANDS.items():
        inner = commands.add_parser(name, help=_(command.summary))
        if with_flags:
            _describe(inner, name)
    return parser


def _describe(parser: Parser, name: str) -> None:
    command = COMMANDS[name]
    parser.usage = " ".join(filter(None, [program(), name, command.usage, "[OPTIONS]"]))
    parser.description = _(command.summary)
    parser.epilog = _examples([f"{name} {example}" for example in command.examples])
    parser.set_defaults(command=name)
    command.add_flags(parser)
    _common_flags(parser)


def _common_flags(parser: Parser) -> None:
    parser.switch("--plain", _("line by line, for screen readers and simple terminals"))
    parser.switch("--ascii", _("use only ASCII characters"))
    parser.choice("--lang", "|".join(LANGUAGES), LANGUAGES, _("English, Czech or Ukrainian"))
    parser.add("-h --help", _("show this help"), action="help")


def _examples(examples: Sequence[str]) -> str:
    return "\n".join([_("Examples:"), *(f"  {program()} {words}".rstrip() for words in examples)])
