"""The limits, waits and decks that the manual states are those of the code."""

import pkgutil
from collections import Counter

import pytest

from aquarius_lan import RULE_SETS
from tests.docs.kit import read

KIB, MIB, MINUTES, HOURS = 1 << 10, 1 << 20, 60, 60 * 60

# The words on the page, and for each gap its constant, with the page's unit if that is another.
STATED = {
    "docs/guide/troubleshooting.md": [
        ("waits {} seconds for a missing", "net.protocol.timing:SKIP_AFTER"),
        ("or {} seconds for a phone's", "ui.web.live.attendance:GONE_SECONDS"),
    ],
    "docs/commands.md": [
        ("hair, up to {}.", "ui.parsing.values:LONGEST_HAIR"),
        ("from {} to {}.", "fair.log.agreement:MIN_CLOCK", "fair.log.agreement:MAX_CLOCK"),
        ("up to {}, takes the night", "fair.log.agreement:MAX_FIRST_TO"),
        ("wins ({} to {})", "engine.rules:MIN_CHAIN", "engine.rules:MAX_CHAIN"),
        ("at most once in {} s", "net.protocol.game.attendance.nudges:QUIET_SECONDS"),
        ("a file over {} MiB", ("fair.log.record:MAX_RECORD_BYTES", MIB)),
        ("the last {} tables", "storage.lobbies:MOST"),
    ],
    "docs/json.md": [("Past {} MB unread", ("ui.outlet:MOST_BYTES", MIB))],
    "docs/seats.md": [
        ("been ready for {} s", "ui.web.live.attendance:GONE_SECONDS"),
        ("return within {} minutes", ("storage.lobbies:RETURN_SECONDS", MINUTES)),
    ],
    "docs/screens.md": [
        ("down to {}×{}", *(f"ui.console.terminal.page:LEAST_{s}" for s in ("WIDTH", "HEIGHT"))),
        ("for {} s after F2", "ui.console.pages.privacy:GOAL_SECONDS"),
        ("after {} s the laptop calls", "ui.web.live.attendance:CALL_SECONDS"),
        ("your latest {} games", "ui.control.past:REVIEWED"),
        ("over the last {} games", "ui.text.past:PLOTTED"),
    ],
    "docs/standings.md": [("starts at {}.", "league.ratings:START")],
    "docs/internals/browser.md": [
        ("holds up to {} guests", "storage.guests:MOST_GUESTS"),
        ("used again for {} hours", ("storage.lobbies:LINK_SECONDS", HOURS)),
        ("| Connections | {}, and", "ui.web.live.limits:CONNECTIONS"),
        ("and {} from one address", "ui.web.live.limits:CONNECTIONS_PER_ADDRESS"),
        ("| Open pages | {};", "ui.web.live.limits:PAGES"),
        ("; {} from one address", "ui.web.live.limits:PAGES_PER_ADDRESS"),
        ("{} kB of body", ("ui.web.live.limits:BODY_BYTES", KIB)),
    ],
    "docs/internals/network.md": [
        ("listen for {} s", "runtime.discovery.listing:LISTEN_SECONDS"),
        ("| One record | {} MiB", ("net.protocol.exchange.limits:RECORD_BYTES", MIB)),
        ("| {} records, and", "net.protocol.exchange.limits:RECORDS_PER_RUN"),
        ("| {} games, each", "net.protocol.exchange.limits:LISTED_GAMES"),
        ("| One message | {} KiB", ("net.protocol.limits:MESSAGE_BYTES", KIB)),
        ("| Messages a second | {} |", "net.protocol.limits:MESSAGES_PER_SECOND"),
        ("| Bytes a second | {} MiB", ("net.protocol.limits:BYTES_PER_SECOND", MIB)),
        ("| How many | 5 | {} |", "net.protocol.limits:NON_PLAYERS"),
        ("| Connections | {} |", "runtime.transport.links:CONNECTIONS"),
        ("| A name | {} bytes", "fair.names:MAX_NAME_BYTES"),
        ("| {} characters;", "net.protocol.limits:CHAT_CHARACTERS"),
        ("and {} from one laptop", "net.protocol.limits:SEATS_AT_A_LAPTOP"),
    ],
    "docs/internals/protocol.md": [
        ("*heartbeat* every {} s", "net.protocol.timing:HEARTBEAT"),
        ("has been silent for {} s, or", "net.protocol.timing:HOST_SILENCE"),
        ("nothing from the peer for {} s", "net.protocol.timing:AWAY_SILENCE"),
        ("waits {} s for missing seeds", "net.protocol.timing:SEEDS"),
        ("After {} minutes without play", ("net.protocol.timing:STANDSTILL", MINUTES)),
    ],
}


def as_written(constant):
    name, unit = (constant, 1) if isinstance(constant, str) else constant
    value = pkgutil.resolve_name(f"aquarius_lan.{name}") / unit
    return f"{value:,g}"


@pytest.mark.parametrize("name", STATED)
def test_the_page_states_the_constants(name):
    text = " ".join(read(name).text.replace("at 1000", "at 1,000").split())
    wanted = [words.format(*map(as_written, constants)) for words, *constants in STATED[name]]
    assert [words for words in wanted if words not in text] == []


def row_of(card):
    if card in ("zap", "move", "trade-hands", "trade-goals"):
        return "Each of Zap, Move, Trade Hands and Trade Goals"
    if card.islower():
        return card.replace("-", " ").title()
    if len(card) == 3:
        return "Halves" if card[1] in "|-" else "Triangles"
    return {1: "Wild" if card == "*" else "One panel", 4: "Quarters"}[len(card)]


def test_the_table_of_decks_counts_the_real_ones():
    (_, *names), _titles, *rows = read("docs/rule-sets.md").table("The decks")[:12]
    assert [name.strip("`") for name in names] == list(RULE_SETS)
    for column, rules in enumerate(RULE_SETS.values(), 1):
        counted = Counter(map(row_of, rules.deck), **{"Whole deck": len(rules.deck)})
        counted[row_of("zap")] //= 4
        assert Counter({row[0]: int(row[column]) for row in rows}) == counted


def test_the_listed_faces_are_the_decks_and_favour_no_element():
    page = read("docs/rule-sets.md")
    for (_, faces), kind in zip(
        page.table("The decks")[-2:], ("Triangles", "Quarters"), strict=True
    ):
        in_all, _, in_some = faces.split("`")[1::2]
        for name, extra in ("rulebook", kind == "Triangles"), ("arena", kind == "Quarters"):
            deck = [card for card in RULE_SETS[name].deck if row_of(card) == kind]
            assert sorted(deck) == sorted(f"{in_all} {in_some * extra}".split())
    panels = [set(map("".join(rules.deck).count, "EAFWS")) for rules in RULE_SETS.values()]
    assert panels == [{23}, {23}, {18}, {18}] and "has 23 panels" in page.words
