"""docs/internals/record-format.md, held against the program and against a second reader.

The second reader uses nothing of the program's: only what that page says, on msgpack, hashlib and
libsodium. It checks all the cryptography of the sample record, and leaves out the game's rules.
"""

import hashlib
import re
import zlib
from functools import cache, reduce
from math import prod
from pathlib import Path

import msgpack
import pytest
from nacl import bindings as na

from aquarius_lan.fair import wire
from aquarius_lan.fair.audit.auditor import audit_files
from aquarius_lan.fair.codes import Verdict
from aquarius_lan.fair.crypto import group
from aquarius_lan.fair.crypto.keys import Identity
from aquarius_lan.fair.log import record
from aquarius_lan.fair.log.match import By
from aquarius_lan.fair.log.statements import Vote
from aquarius_lan.ui.text import verdict

ROOT = Path(__file__).parents[3]
SAMPLE = (ROOT / "tests/records/sample.aquarius").read_bytes()
PAGE = (ROOT / "docs/internals/record-format.md").read_text("utf-8")
VECTORS = dict(re.findall(r"^\| (.+?) \| `(.+)` \|$", PAGE.partition("## Test vectors")[2], re.M))

L = 2**252 + 27742317777372353535851937790883648493
pack, unpack = msgpack.packb, msgpack.unpackb


def H(label, *parts):
    return hashlib.sha256(pack(["aquarius/" + label, *parts])).digest()


def Hs(label, *parts):
    return number(hashlib.sha512(pack(["aquarius/" + label, *parts])).digest()) % L


def gen(label, i):
    return na.crypto_core_ed25519_from_uniform(H(label, i))


def number(data):
    return int.from_bytes(data, "little")


def scalar(x):
    return (x % L).to_bytes(32, "little")


G = na.crypto_scalarmult_ed25519_base_noclamp(scalar(1))


def total(*terms):
    """Σ x·P over pairs (x, P)."""
    points = (na.crypto_scalarmult_ed25519_noclamp(scalar(x), point) for x, point in terms)
    return reduce(na.crypto_core_ed25519_add, points)


def terms(scalars, points):
    return zip(scalars, points, strict=True)


def lagrange(peers):
    return [prod((m + 1) * pow(m - j, -1, L) for m in peers if m != j) for j in peers]


def frames(data, version=b"\0\1"):
    assert data[:22] == b"Aquarius record\n" + version + zlib.crc32(data[:18]).to_bytes(4)
    at = 22
    while at < len(data):
        head, size = data[at : at + 7], int.from_bytes(data[at + 3 : at + 7])
        payload = data[at + 11 : at + 11 + size]
        sums = [zlib.crc32(part).to_bytes(4) for part in (head, payload)]
        assert data[at : at + 15 + size] == b"\xa9Q" + head[2:] + sums[0] + payload + sums[1]
        if head[2] == 7:
            assert unpack(payload) == [hashlib.sha256(data[:at]).digest()]
        yield head[2], unpack(payload)
        at += 15 + size


class Reader:
    def __init__(self, data):
        items = list(frames(data))
        [[draft, ready]], commits, heads, seeds = (
            [item for kind, item in items if kind == wanted] for wanted in (1, 2, 3, 4)
        )
        _, _, rules, _, self.members = unpack(draft)
        self.game, self.n = H("game", draft), len(self.members)
        self.t, self.faces = self.n // 2 + 1, [*rules["deck"], *"EAFWS"]
        for peer, signature in enumerate(ready):
            self.signed(peer, "ready", draft, signature)
        self.log, self.hashes = [], [self.game]
        for index, (entry, signature), votes in commits:
            game, previous, author, kind, body = unpack(entry)
            assert (game, previous, index) == (self.game, self.hashes[-1], len(self.hashes))
            self.signed(author, "entry", entry, signature)
            self.hashes.append(H("entry-hash", entry, signature))
            assert {self.stated("vote", vote)[1:] for vote in votes} == {(index, self.hashes[-1])}
            self.log.append((previous, author, kind, unpack(body)))
        assert all(self.stated("head", head)[1] == self.hashes[-1] for head in heads)
        self.seeds = [self.stated("seed", seed)[1] for seed in seeds]
        self.vectors = {}

    def signed(self, peer, label, data, signature):
        signed(self.members[peer][0], label, data, signature)

    def stated(self, label, statement):
        peer, signature, *fields = statement
        self.signed(peer, label, pack([self.game, peer, *fields]), signature)
        return tuple(fields)

    def bodies(self, wanted):
        return [body for _, _, kind, body in self.log if kind == wanted]

    def key(self):
        pledges, deals, self.parts = self.bodies(0), self.bodies(1), []
        for j, seed in enumerate(self.seeds):
            A = [total((Hs("coefficient", seed, self.game, j, i), G)) for i in range(self.t)]
            secret = H("box-key", H("mailbox", seed, self.game, j))
            assert deals[j][0] == A
            assert pledges[j] == [
                H("seed-pledge", self.game, j, seed),
                H("key-pledge", self.game, j, pack(A)),
                na.crypto_scalarmult_base(secret),
            ]
            boxes = [values[j] for _, values in deals]
            values = [na.crypto_box_open_easy(b[32:], bytes(24), b[:32], secret) for b in boxes]
            self.parts.append(sum(map(number, values)))
        self.X = total(*((1, A[0]) for A, _ in deals))
        self.Y = [
            total(*(((j + 1) ** i, point) for A, _ in deals for i, point in enumerate(A)))
            for j in range(self.n)
        ]
        assert [total((part, G)) for part in self.parts] == self.Y

    def shuffle(self, previous, author, batch, inputs, proof):
        outputs, c, d, e, k, q, v = proof
        e, (k, q, v), N = number(e), ([*map(number, part)] for part in (k, q, v)), len(inputs)
        task = H("shuffle-task", H("mix", self.game, previous, author, batch), self.X, pack(inputs))
        st = H("shuffle-statement", task, pack(outputs), pack(c))
        u, h = [Hs("u", st, j) for j in range(N)], [gen("h", i) for i in range(N)]
        eu, links = [e * u_j for u_j in u], [gen("d", 0), *d]
        (a, b), (a2, b2) = zip(*inputs, strict=True), zip(*outputs, strict=True)
        T = [
            total(*terms([e] * N, c), *terms([-e] * N, h), (k[0], G)),
            total((e, d[-1]), (-e * prod(u), links[0]), (k[1], G)),
            total(*terms(eu, c), (k[2], G), *terms(v, h)),
            total(*terms(eu, a), (-k[3], G), *terms(v, a2)),
            total(*terms(eu, b), (-k[3], self.X), *terms(v, b2)),
            *(total((e, d[i]), (q[i], G), (v[i], links[i])) for i in range(N)),
        ]
        assert e == Hs("shuffle-challenge", st, pack(d), pack(T))
        root = H("shuffle-secret", self.seeds[author], task)
        for i, j in enumerate(sorted(range(N), key=lambda j: H("order", root, j))):
            rho = Hs("rho", root, i)
            assert outputs[i] == [total((1, a[j]), (rho, G)), total((1, b[j]), (rho, self.X))]
        self.vectors.setdefault("First shuffle: task", task.hex())
        self.vectors.setdefault("First shuffle: st", st.hex())
        self.vectors.setdefault("First shuffle: T₁", T[0].hex())
        return outputs

    def deal(self):
        """The slots after the set-up's shuffles, one by each peer."""
        cards = [[G, total((1, gen("card", k)), (1, self.X))] for k in range(len(self.faces))]
        batches = [cards[:-5], cards[-5:]]
        for previous, author, _, proofs in [entry for entry in self.log if entry[2] == 3][: self.n]:
            batches = [self.shuffle(previous, author, i, batches[i], proofs[i]) for i in (0, 1)]
        self.slots = batches[0] + batches[1]

    def opening(self, slot, card, shares):
        a, b = self.slots[slot]
        for j, D, e, z in shares:
            e, z, Y = number(e), number(z), self.Y[j]
            T = total((z, G), (e, Y)), total((z, a), (e, D))
            assert e == Hs("share", self.game, j, Y, a, b, D, *T)
        weights = [-weight for weight in lagrange([share[0] for share in shares])]
        assert total((1, b), *terms(weights, [share[1] for share in shares])) == gen("card", card)
        return self.faces[card]

    def face(self, slot):
        x = sum(weight * part for weight, part in terms(lagrange(range(self.n)), self.parts))
        a, b = self.slots[slot]
        points = [gen("card", k) for k in range(len(self.faces))]
        return self.faces[points.index(total((1, b), (-x, a)))]

    def turn_order(self):
        seats = [seat for member in self.members for seat in member[2]]
        order = [seats[i] for i in sorted(range(len(seats)), key=lambda i: H("lot", self.X, i))]
        first = max(order, key=lambda seat: -1 if seat[1] is None else seat[1])
        return [first[0], *(seat[0] for seat in order if seat is not first)]


@cache
def report():
    return audit_files([SAMPLE])


@pytest.fixture(scope="module")
def reader():
    reader = Reader(SAMPLE)
    reader.key()
    reader.deal()
    return reader


def test_the_sample_record_still_verifies_and_is_written_back_byte_for_byte():
    assert (report().verdict, report().findings) == (Verdict.VERIFIED, ())
    assert record.write(record.read(SAMPLE)) == SAMPLE


def test_the_page_is_enough_to_open_the_samples_cards(reader):
    start, seats = report().trace.start, len(report().players)
    assert tuple(reader.turn_order()) == report().players
    for seat, hand in enumerate(start.hands):
        assert tuple(map(reader.face, range(seat, 3 * seats, seats))) == hand
    assert tuple(map(reader.face, range(len(reader.slots))[-5:])) == start.goals
    assert reader.opening(*reader.bodies(4)[-1][0]) == start.table[0, 0]
    move, opening = reader.bodies(5)[0]
    assert move == report().trace.to_json()["turns"][0]["move"]
    assert reader.opening(*opening) == reader.face(opening[0])


def test_the_vectors_on_the_page(reader):
    identity, zeros = Identity(bytes(32)), bytes(32)
    assert (H("test", b"abc", 300), Hs("test", b"abc", 300), gen("card", 0)) == (
        wire.digest("test", b"abc", 300),
        group.hash_to_scalar("test", b"abc", 300),
        group.generator("card", 0),
    )
    assert {
        "The header": record.header(1).hex(),
        'A note frame that holds "hi"': record.frame(record.Note(b"hi")).hex(),
        'What H("test", bin "abc", 300) hashes': wire.labelled("test", b"abc", 300).hex(),
        'H("test", bin "abc", 300)': H("test", b"abc", 300).hex(),
        'Hs("test", bin "abc", 300), as a scalar': scalar(Hs("test", b"abc", 300)).hex(),
        'gen("card", 0)': gen("card", 0).hex(),
        "A signing key": identity.key.hex(),
        "Its signature as peer 1 on a vote in term 2 at index 3, game and hash all zeros": (
            Vote.make(identity, zeros, 1, 2, 3, zeros).signature.hex()
        ),
        "SHA-256 of the file": hashlib.sha256(SAMPLE).hexdigest(),
        "Game id": reader.game.hex(),
        "Hash of entry 1": reader.hashes[1].hex(),
        "Joint key X": reader.X.hex(),
        "Y₀": reader.Y[0].hex(),
        **reader.vectors,
        "Turn order": " ".join(reader.turn_order()),
        "Faces in slots 0 to 5": " ".join(map(reader.face, range(6))).replace("|", "\\|"),
        "Goals as dealt": " ".join(report().trace.start.goals),
        "Hash of the last entry": reader.hashes[-1].hex(),
        "Winner": " ".join(report().winners),
    } == VECTORS


SAMPLE2 = (ROOT / "tests/records/sample-2.aquarius").read_bytes()
TABLE2 = PAGE.partition("| In that sample")[2].partition("\n\n")[0]
VECTORS2 = dict(re.findall(r"^\| (.+?) \| `(.+)` \|$", TABLE2, re.M))


def signed(key, label, data, signature):
    na.crypto_sign_open(signature + H(label, data), key)


def test_the_sample_of_version_2_keeps_its_verdict():
    report = audit_files([SAMPLE2])
    assert report.verdict is Verdict.VERIFIED
    assert {
        "SHA-256 of the file": hashlib.sha256(SAMPLE2).hexdigest(),
        "Game id": report.game,
        "Turn order": " ".join(report.players),
        "Last laptops of the peers": " ".join(peer.players[0] for peer in report.peers),
        "Winner": " ".join(report.winners),
    } == VECTORS2
    assert report.moved_by == {1: By.CLOCK} | dict.fromkeys((9, 10, 12), By.STAND_IN)
    assert verdict.explanation(report)[-6:] == [
        "  From turn 3, Gus held the seat of Robot.",
        "  From turn 4, Wanda held the seat of Tobin.",
        "  From turn 6, a bot on the laptop of Wanda held the seat of Žofie.",
        "  From turn 8, a bot on the laptop of Wanda held the seat of Ada.",
        "  The laptop of Ada held the cards of Ada and Robot.",
        "  The laptop of Wanda held the cards of Tobin, Žofie and Ada.",
    ]


def test_a_second_reader_finds_its_signatures_where_the_page_says():
    items = list(frames(SAMPLE2, b"\0\2"))
    draft, _ = items[0][1]
    version, _, _, _, members, (holders, serial, _, *terms) = unpack(draft)
    assert (version, serial, terms) == (2, 7, [1, 2, 30, False, 3])
    game, keys, kinds = H("game", draft), [member[0] for member in members], set()
    carriers = [key for key, _, seats in members for _ in seats]
    for (tag, *holder), laptop in zip(holders, carriers, strict=True):
        if tag == 0:
            signed(holder[0], "seat", laptop, holder[1])

    def stated(label, peer, signature, *fields):
        signed(keys[peer], label, pack([game, peer, *fields]), signature)

    for _, (data, signature), votes in (item for kind, item in items if kind == 2):
        _, previous, author, kind, body = unpack(data)
        body = unpack(body)
        kinds.add(kind)
        signed(keys[author], "entry", data, signature)
        for vote in votes:
            stated("vote", *vote)
        if kind == 14:
            for peer, part in enumerate(body):
                assert unpack(part[0])[:3] == [game, previous, peer]
                signed(keys[peer], "entry", *part)
        elif kind == 18:
            signed(body[2][1], "seat", keys[author], body[2][2])
        elif kind == 19:
            keys[author], box_key, hold, consent = body
            signed(keys[author], "succession", pack([game, box_key, hold]), consent)
            signed(hold[2][1], "seat", keys[author], hold[2][2])
        elif kind == 20 and author == 0:  # The second to depart leaves one stayer, peer 1.
            keys[0] = keys[1]
    for kind, item in items:
        if kind in (3, 4):
            stated("head" if kind == 3 else "seed", *item)
    assert kinds >= set(range(14, 21))


SAMPLE3 = (ROOT / "tests/records/sample-3.aquarius").read_bytes()
TABLE3 = PAGE.partition("| In the third sample")[2].partition("\n\n")[0]


def test_the_sample_of_version_3_keeps_its_verdict():
    report = audit_files([SAMPLE3])
    assert report.verdict is Verdict.VERIFIED
    assert record.write(record.read(SAMPLE3)) == SAMPLE3
    assert {
        "SHA-256 of the file": hashlib.sha256(SAMPLE3).hexdigest(),
        "Game id": report.game,
        "Turn order": " ".join(report.players),
        "Last laptops of the seats": " ".join({h.seat: h.laptop for h in report.holdings}.values()),
        "Winner": " ".join(report.settled_winners),
    } == dict(re.findall(r"^\| (.+?) \| `(.+)` \|$", TABLE3, re.M))


def test_the_second_reader_finds_the_signatures_of_version_3():
    items = list(frames(SAMPLE3, b"\0\3"))
    draft, _ = items[0][1]
    version, _, _, _, members, (_, owners, _, after, *terms, [same]) = unpack(draft)
    assert (version, len(after), terms) == (3, 1, [[], None, None, False, None, False, False])
    game, keys, kinds = H("game", draft), [member[0] for member in members], set()
    for (_, (_, key, signature)), laptop in zip(owners, keys, strict=True):
        signed(key, "seat", laptop, signature)
    signed(same[0], "same", pack(same[:2]), same[3])
    signed(same[2], "same-witness", pack(same[:2]), same[4])

    def moved(motions, *wanted):
        assert len(motions) >= 2
        for peer, signature, *fields in motions:
            assert tuple(fields) == wanted
            signed(keys[peer], "motion", pack([game, peer, *fields]), signature)

    for _, (data, signature), _ in (item for kind, item in items if kind == 2):
        _, previous, author, kind, body = unpack(data)
        body = unpack(body)
        kinds.add((kind, author >= len(members)))
        signed(keys[author], "entry", data, signature)
        if kind == 19:
            keys[author] = body[0]
        elif kind == 21:
            moved(body[1], 7, body[0], previous)
        elif kind == 23:
            signed(body[2], "request", pack([game, *body[:-1]]), body[-1])
            _, key, lent, group_id = body[6]
            signed(key, "delegation", pack([body[2], group_id]), lent)
        elif kind == 24:
            asked, motions = body
            signed(asked[2], "request", pack([game, *asked[:-1]]), asked[-1])
            moved(motions, 8, asked[0], H("request", previous, pack(asked)))
            keys.append(asked[2])
    [(annex, signature, *head)] = [item for kind, item in items if kind == 3 and item[0] == 3]
    signed(keys[annex], "head", pack([game, annex, *head]), signature)
    assert kinds >= {(5, True), *((kind, False) for kind in range(21, 25))}
