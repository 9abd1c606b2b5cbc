"""What the fuzzer and the property tests feed with arbitrary bytes.

A target says whether the input was accepted. Any exception that escapes it is a fault.

Checksums and signatures would stop nearly every input at once. So the first byte picks how far
in the rest is put: as a whole file, as one frame with true checksums, or as the body of an entry
with a true signature. Use `RecordTarget` inside `toy_crypto`.

`GameTarget` and `TrafficTarget` take a seed instead, and make up input that is well formed.
"""

import json
import random
import struct
import zlib
from collections import deque
from contextlib import suppress

from msgspec import inspect

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.engine.rules import RuleSet
from aquarius_lan.fair.audit.auditor import audit_files
from aquarius_lan.fair.codes import FileFault, Invalid, Verdict
from aquarius_lan.fair.log import record
from aquarius_lan.fair.log.charter import Charter
from aquarius_lan.fair.log.entries import Entry, Kind
from aquarius_lan.fair.log.evidence import BadEntry, Rival, TwoVotes
from aquarius_lan.fair.log.match import Step
from aquarius_lan.fair.log.statements import MotionKind
from aquarius_lan.fair.log.versions import V1
from aquarius_lan.fair.wire import Malformed, encode
from aquarius_lan.league.results import judge
from aquarius_lan.league.scorebook import Scorebook
from aquarius_lan.league.standings import standings_of
from aquarius_lan.net.api.commands import Say
from aquarius_lan.net.protocol import messages
from aquarius_lan.net.protocol.effects import Held
from aquarius_lan.net.protocol.exchange.merging import examine_or_raise
from aquarius_lan.net.protocol.links.greeting import GREETING, Hello, read_greeting
from aquarius_lan.ui.text import standings as standings_text
from aquarius_lan.ui.text import verdict
from aquarius_lan.ui.text.course import Course
from aquarius_lan.ui.text.story import story
from aquarius_lan.ui.web.export.page import render_page
from aquarius_lan.ui.web.export.standings_page import render_standings
from harness.fair_table import SMALL, Table, identity, with_every_entry
from harness.garbling import FreeForger, Garbler
from harness.simulator.sim import Sim

FILE, FRAME, BODY = range(3)


def raw_frame(kind, payload):
    parts = (b"\xa9Q" + struct.pack(">BI", kind, len(payload)), payload)
    return b"".join(part + zlib.crc32(part).to_bytes(4) for part in parts)


class RecordTarget:
    def __init__(self):
        self.table = self.play()
        self.version = self.table.match.version
        self.start = record.opening(self.table.charter)

    def play(self):
        table = Table(2, version=V1).until(Step.MOVE)
        return table.resolve(MotionKind.EXPEL, 1).resolve(MotionKind.ADMIT, 1).finish()

    def examples(self):
        table, whole = self.table, self.table.record()
        first, last = table.commits[0], table.commits[-1]
        items = [
            *(table.charter, first, whole.heads[0], whole.seeds[0], record.Note(b"memo")),
            *(BadEntry(first.entry), TwoVotes(*last.votes), Rival((first,), whole.heads)),
        ]
        frames = [record.frame(item) for item in items]
        yield bytes([FILE]) + self.start + b"".join(frames[1:5])
        yield bytes([FILE]) + record.write(record.Record(table.charter, (first,)))
        for frame in frames:
            yield bytes([FRAME, frame[2]]) + frame[11:-4]
        for commit in table.commits:
            entry = commit.entry
            yield bytes([BODY, commit.index - 1, entry.author, entry.kind]) + entry.body

    def __call__(self, data):
        mode, first, second, third = data[:4].ljust(4, b"\0")
        if mode % 3 == FILE:
            return self.file(data[1:])
        if mode % 3 == FRAME:
            before = record.header(self.version.number) if first == 1 else self.start
            return self.file(before + raw_frame(first, data[2:]))
        return self.body(first, second, Kind(third % self.version.kinds), data[4:])

    def file(self, data):
        try:
            assert audit_files([data]).verdict is not Verdict.VERIFIED
            record.summarise(record.read(data))
        except Refusal as refusal:
            assert isinstance(refusal.code, FileFault)
            return False
        return True

    def body(self, index, author, kind, body):
        state = self.table.states[index % len(self.table.states)]
        author %= len(state.roster.laptops)
        data = encode((state.charter.game_id, state.hash, author, kind, body))
        entry = Entry(data, self.signer(state, author).sign("entry", data))
        try:
            after = state if state.is_part(entry) else state.after(entry)
        except Invalid:
            return False
        assert all(slot < len(after.deck.slots) for slot in after.owed(author))
        return True

    def signer(self, state, author):
        return identity(author)


class NewestRecordTarget(RecordTarget):
    def play(self):
        return with_every_entry()

    def signer(self, state, author):
        return self.table.signer(author, state.index + 1)


class GameTarget:
    """Gives the seed's garbled game to everything that reads a record.

    Returns the verdict, or None if the file is no record.
    """

    def __init__(self):
        self._results = deque(maxlen=5)

    def __call__(self, seed):
        data = Garbler(seed).play()
        try:
            read = record.read(data)
        except Refusal:
            return None
        report, result = audit_files([data]), judge(read)
        assert result.verdict is report.verdict, "the score and `verify` disagree"
        if examine_or_raise(result.game, Held(), data):
            assert result.conclusive and report.checked.entries == len(read.commits)
        with suppress(Refusal):
            record.summarise(read)
        self._show(report)
        self._results.append(result)
        self._score(self._results)
        return report.verdict

    def _show(self, report):
        """As `verify`, `replay` and `export` do."""
        assert verdict.explanation(report) and verdict.in_brief(report)
        json.dumps([verdict.to_json(report), list(verdict.game_facts(report))], allow_nan=False)
        json.dumps(report.trace and report.trace.to_json(), allow_nan=False)
        if course := Course.of(report):
            assert story(course.reviewed())
        if report.verdict is not Verdict.INVALID:
            assert render_page(report).encode()

    def _score(self, results):
        """As a running peer and `standings` do."""
        book = Scorebook()
        book.add(results)
        standings = standings_of(book.in_order())
        night = book.night_after(results[-1].game)
        json.dumps(standings_text.to_json(standings), allow_nan=False)
        assert standings_text.report(standings, night, True)
        assert render_standings("friday", standings, night, True).encode()


class TrafficTarget:
    """One laptop of four lies in any field of any message, from the lobby on.

    The simulator's liar keeps to a game's messages, and checks that the game survives them. Here
    the lobby, the chat and the exchange are lied in too, and the others must only stay running.
    Returns how far the honest laptops got.
    """

    def __call__(self, seed):
        sim = Sim(seed)
        sim.invariants.after_step = sim.invariants.on_send = lambda *_: None
        rng = sim.rng
        laptops = [*sim.table(3, rules=SMALL), sim.watcher("Wanda")]
        liar, rate = rng.choice(laptops), rng.choice([0.03, 0.1, 0.5])
        forger = FreeForger(rng)
        names = [[laptop.name] for laptop in laptops]
        played = [Table(names, seed=number).finish().record() for number in range(2)]
        for laptop in laptops:
            # Each holds the game that all were dealt into, and two hold one more of that group.
            for one in played[: 2 if laptop in (liar, laptops[0]) else 1]:
                laptop.shelf.put(judge(one), record.write(one))
            laptop.open_shelf()

        def tamper(sender, receiver, data):
            if data.startswith(GREETING) or rng.random() > rate:
                return [data]
            message = messages.parse(data)
            forger.overhear(message)
            if sender is liar:
                with suppress(Malformed, TypeError):  # No charter can hold an unreadable draft.
                    data = encode(forger.lie(message))
            return [data]

        sim.tamper = tamper
        for _ in range(20):
            sim.run(0.4)
            for laptop in laptops:
                if laptop.node:
                    laptop.status()
            if liar.node:
                with suppress(Refusal):
                    liar.command(Say("hello"))
        honest = [laptop for laptop in laptops if laptop is not liar]
        assert all(laptop.node for laptop in honest), "an honest laptop was made to close"
        if any(laptop.published for laptop in honest):
            return "verdict"
        return "game" if any(laptop.peer for laptop in honest) else "lobby"


def example(kind, rng, ready):
    """A value of a msgspec type, so that every kind of message has examples without a list."""
    if getattr(kind, "cls", None) in ready:
        return ready[kind.cls]
    match kind:
        case inspect.StructType():
            return kind.cls(*(example(field.type, rng, ready) for field in kind.fields))
        case inspect.UnionType():
            return example(rng.choice(kind.types), rng, ready)
        case inspect.TupleType():
            return tuple(example(item, rng, ready) for item in kind.item_types)
        case inspect.VarTupleType():
            return tuple(example(kind.item_type, rng, ready) for _ in range(rng.randint(1, 2)))
        case inspect.BytesType():
            return rng.randbytes(kind.min_length or 8)
        case inspect.EnumType():
            return rng.choice(list(kind.cls))
        case inspect.IntType():
            return max(kind.ge or 0, 1)
        case inspect.StrType():
            return "normal" if kind.pattern else "Žofie"
    return {inspect.FloatType: 1.5, inspect.BoolType: True, inspect.NoneType: None}[type(kind)]


class MessageTarget:
    def examples(self):
        table, rng = Table(2, SMALL), random.Random(0)
        ready = {Entry: table.next_entry(), Charter: table.charter, RuleSet: SMALL}
        kind = inspect.type_info(messages.Message)
        hello = inspect.type_info(Hello)
        greetings = [GREETING + encode(example(hello, rng, ready)) for _ in range(20)]
        return dict.fromkeys([*greetings, *(encode(example(kind, rng, ready)) for _ in range(400))])

    def __call__(self, data):
        try:
            if data.startswith(GREETING):
                return read_greeting(data).age >= 0
            message = messages.parse(data)
        except Malformed:
            return False
        assert messages.parse(encode(message)) == message
        return True
