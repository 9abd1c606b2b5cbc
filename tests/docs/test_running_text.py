"""The commands, flags, typed lines, sentences and buttons that stand in the running text."""

import itertools
import re
import shlex
from dataclasses import replace
from functools import cache

import pytest
from babel.messages.pofile import read_po

from aquarius_lan import Refusal, simulate
from aquarius_lan.fair.log.charter import Seat
from aquarius_lan.ui.cli import arguments
from aquarius_lan.ui.errors import Failure
from aquarius_lan.ui.i18n import speaking
from aquarius_lan.ui.text import codes
from aquarius_lan.ui.verbs.catalogue import BY_NAME
from aquarius_lan.ui.verbs.parser import parse
from tests.docs import commands
from tests.docs.kit import PAGES, ROOT, Page
from tests.ui.kit import dealt, lobby_of, snapshot_of

EXAMPLES = {
    "ADDRESS": "127.0.0.1",
    "CARD": "1",
    "CELL": "n50",
    "CM": "30",
    "CODE": "1234",
    "FILE": "game",
    "FOLDER": "peers",
    "GAME": "3fa9c2e07b514d18",
    "HOST": "127.0.0.1",
    "LEVEL": "easy",
    "N": "4",
    "NAME": "Tobin",
    "PORT": "5555",
    "RECORD": "3fa9c2",
    "SECONDS": "30",
    "SHELL": "bash",
    "TABLE": "friday",
    "TEXT": "hello",
    "TURN": "1",
}
OTHER_NAMES = {"rules": "kids", "bot remove": "Comet", "leave": "Wren"} | dict.fromkeys(
    ("hair", "sit", "resign"), "Ann"
)
"""What NAME stands for after these words."""


def filled_in(span):
    """Each line that a pattern such as `clock N|off` or `skip [NAME]` stands for."""
    name = next((name for start, name in OTHER_NAMES.items() if start in span), "Tobin")
    span = re.sub(r"\[,…\]|…", "", span)
    span = re.sub(r"\b[A-Z]+\b", lambda m: (EXAMPLES | {"NAME": name}).get(m[0], m[0]), span)
    for line in {re.sub(r" \[.*?\]", "", span), re.sub(r" \[(.*?)\]", r" \1", span)}:
        yield from map(" ".join, itertools.product(*(word.split("|") for word in line.split())))


def parses(words):
    try:
        arguments.parse(words)
    except SystemExit:  # It has shown the help.
        pass
    except Failure:
        return False
    return True


@cache
def all_flags():
    """Those of the program, as its completion script has them, and those of the scripts."""
    sources = [*ROOT.glob("scripts/*.py"), *ROOT.glob("harness/*.py")]
    text = commands.output_of(["completion", "bash"])[1]
    for path in sources:
        text += " ".join(re.findall(r'add_argument\(\s*"(--.*?)"', path.read_text("utf-8"))) + " "
    return set(re.findall(r"--[a-z-]+", text))


def is_true_of_flags(line):
    words = shlex.split(line)
    if len(words) == 1:
        return line in all_flags()
    starts = [[name] for name in arguments.COMMANDS] + [["simulate", "--bots", "easy,easy"]]
    return any(parses(start + words) for start in starts)


def is_true_of_a_command(line):
    """A flag may be named without its value, as in `verify --expect`."""
    words = shlex.split(line)
    ends = [], ["3fa9c2e07b514d18"], ["--bots", "easy,easy"], ["friday"]
    return any(parses(words + end) for end in ends)


@cache
def scenes():
    games = [
        dealt(["F-W", "E", "zap", "*"], rules="arena"),
        dealt(["move", "rotate-goals", "trade-hands", "trade-goals"], rules="rulebook"),
        dealt(["shuffle-hands", "shuffle-goals"] * 2),
    ]
    lobby = lobby_of(Seat("Ann"), Seat("Comet", bot=True))
    return *map(snapshot_of, games), replace(lobby, elsewhere=("friday",))


def can_be_typed(line):
    """In one scene at least it must be taken, or be refused only for what lies on the table."""
    for language, scene in itertools.product(("en", "cs"), scenes()):
        with speaking(language):
            try:
                parse(line, scene)
                return True
            except Refusal as refused:
                if codes.public_code(refused) in ("cell_empty", "no_neighbour"):
                    return True
    return False


def is_true(span):
    first, _, rest = span.partition(" ")
    if commands.is_run_elsewhere(span):
        return True
    if re.match(r"python3? -m (scripts|tests)\.", span):
        for line in filled_in(span):
            _, _, module, *words = line.split()
            commands.parse_for_script(module, words)
        return True
    if first == "pytest":
        return all((ROOT / path).exists() for path in rest.split())
    if first == "lambda":
        return simulate([eval(span), "easy"], games=1).games == 1
    if commands.words_for_the_program(span) is not None:
        return all(parses(commands.words_for_the_program(line)) for line in filled_in(span))
    if re.match("--[a-z]", span):
        return all(map(is_true_of_flags, filled_in(span)))
    if not rest or not re.match(r"[\w/-]+ [\w\[\"-]", span) or re.match("[A-Z\\\\/ ]+$", span):
        return True  # A single word, a formula or a list of faces.
    if first in arguments.COMMANDS and all(map(is_true_of_a_command, filled_in(span))):
        return True
    return span in BY_NAME or all(map(can_be_typed, filled_in(span)))


def false_spans(page):
    """The record format's code is bytes and values, and `test_vectors` checks those."""
    if page.name.endswith("record-format.md"):
        return []
    return [span for span in page.spans if not is_true(span)]


@cache
def messages():
    """A test of the catalogues keeps this one's originals equal to the messages in the code."""
    with (ROOT / "aquarius_lan/ui/locale/cs/LC_MESSAGES/aquarius_lan.po").open("rb") as file:
        ids = [message.id for message in read_po(file) if message.id]
    return [text for one in ids for text in ([one] if isinstance(one, str) else one)]


def is_said(quoted):
    """Whether it is a message or one of its sentences, whatever stands in the gaps."""
    quoted = re.sub(r"^Turn \d+: ", "", quoted)
    for message in messages():
        for sentence in {message, *re.split(r"(?<=[.?!]) ", message)}:
            fixed = re.split(r"\{\w+\}", sentence)
            # A message that is nearly all gaps would fit anything.
            telling = sum(map(len, fixed)) * 3 >= len(quoted) and fixed[0] in quoted
            if telling and re.fullmatch(".+".join(map(re.escape, fixed)), quoted):
                return True
    return False


def false_quotes(page):
    """Bold words are a button's, unless they are a sentence or its opening clause."""
    sentences = re.findall(r'"([^"]+)"', page.words)
    buttons = [one for one in re.findall(r"\*\*(.+?)\*\*", page.words) if one[-1] not in ".,"]
    unknown = [one for one in buttons if one not in messages()]
    return unknown + [one for one in sentences if not is_said(one)]


@pytest.mark.parametrize("page", PAGES, ids=str)
def test_commands_flags_and_typed_lines_pass_the_real_parsers(page):
    assert false_spans(page) == []


@pytest.mark.parametrize("page", [page for page in PAGES if "internals" not in page.name], ids=str)
def test_quoted_sentences_and_buttons_are_the_programs(page):
    assert false_quotes(page) == []


def test_the_codes_fields_variables_and_classes_that_are_named_exist():
    folders = "aquarius_lan", "harness", "scripts", "tests/ui/control"
    paths = [path for one in folders for path in (ROOT / one).rglob("*.py")]
    words = set(re.findall(r"\w+", "".join(path.read_text("utf-8") for path in paths)))
    words |= {word.lower() for word in words} | {path.stem for path in paths}
    name = re.compile(r"[a-zA-Z]+(_[a-zA-Z]+)+|[A-Z][a-z]+([A-Z][a-z]+)*")
    named = {span for page in PAGES for span in page.spans if name.fullmatch(span)}
    # This is libsodium's own name for a function that PyNaCl wraps.
    assert named - words <= {"crypto_box_easy"} < named


@pytest.mark.parametrize(
    "false",
    [
        "`aquarius-lan --sollo`",
        "`python3 run.py doctor --join`",
        "`--no-hint`",
        "`--chain 13`",
        "`standings --groups N`",
        "`bot add clever`",
        "`clock N|never`",
        "`rotate goals up`",
        "`fetch NAME`",
        "`npm install`",
        "**Invite friends**",
        '"This table needs an older computer."',
        '"Turn 14: Tobin passed, but might have played Fire at p49."',
    ],
)
def test_a_falsehood_is_noticed(false):
    page = Page("new.md", f"Some words, and then {false}.")
    assert false_spans(page) or false_quotes(page)


def test_a_wrong_word_for_a_script_is_noticed():
    with pytest.raises(SystemExit):
        is_true("python -m scripts.fuzz everything")
