"""Shuffling sealed cards, with a proof that the same cards came out.

The proof is Terelius and Wikström's (2010), made non-interactive. The names are those of the
equations in docs/internals/record-format.md: inputs (a, b), outputs (a', b'), joint key X, and

    out_i = in_p(i) + (ρ_i·G, ρ_i·X)
    c_p(i) = r_p(i)·G + h_i                    commits to the permutation p
    d_i = q_i·G + v_i·d_(i-1), v_i = u_p(i)    chains the challenges u in their new order

Every secret follows from the seed and the whole statement. A second attempt is therefore the same
proof, byte for byte, and no nonce ever answers two challenges.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod

from aquarius_lan.fair.crypto import group
from aquarius_lan.fair.crypto.group import ORDER, Point
from aquarius_lan.fair.wire import Bytes32, Packed, digest, encode


class Sealed(Packed, frozen=True):
    """An ElGamal ciphertext of one card: (ρ·G, M + ρ·X)."""

    a: Bytes32
    b: Bytes32


class Shuffle(Packed, frozen=True):
    outputs: tuple[Sealed, ...]
    c: tuple[Bytes32, ...]
    d: tuple[Bytes32, ...]
    e: Bytes32
    k: tuple[Bytes32, Bytes32, Bytes32, Bytes32]
    q: tuple[Bytes32, ...]
    v: tuple[Bytes32, ...]


@dataclass(frozen=True)
class Task:
    """What is to be shuffled. The context names the game, the index in the log and the author."""

    context: bytes
    key: Point
    inputs: tuple[Sealed, ...]

    @property
    def hash(self) -> bytes:
        return digest("shuffle-task", self.context, self.key, encode(self.inputs))


class Witness:
    """One peer's secret choices for one task."""

    def __init__(self, seed: bytes, task: Task) -> None:
        self._root = digest("shuffle-secret", seed, task.hash)
        self._size = len(task.inputs)
        self.order = sorted(range(self._size), key=lambda j: digest("order", self._root, j))
        self.rho = self.scalars("rho")

    def scalars(self, label: str, count: int | None = None) -> list[int]:
        return [group.hash_to_scalar(label, self._root, i) for i in range(count or self._size)]


def make(task: Task, seed: bytes) -> Shuffle:
    secrets = Witness(seed, task)
    return prove(task, secrets, reseal(task, secrets))


def reseal(task: Task, secrets: Witness, joint_secret: int | None = None) -> tuple[Sealed, ...]:
    """The outputs. The audit knows the joint secret, and with it ρ·X costs far less."""

    def output(i: int) -> Sealed:
        card, rho = task.inputs[secrets.order[i]], secrets.rho[i]
        mask = group.base(rho * joint_secret) if joint_secret else group.times(rho, task.key)
        return Sealed(group.add(card.a, group.base(rho)), group.add(card.b, mask))

    return tuple(group.each(output, range(len(task.inputs))))


def prove(task: Task, secrets: Witness, outputs: tuple[Sealed, ...]) -> Shuffle:
    size = len(outputs)
    h, d0 = generators(size)
    r, q = secrets.scalars("r"), secrets.scalars("q")
    goes_to = {j: i for i, j in enumerate(secrets.order)}
    c = tuple(group.add(group.base(r[j]), h[goes_to[j]]) for j in range(size))
    statement, u = challenges(task, outputs, c)
    v = [u[j] for j in secrets.order]

    # Unrolled, d_i = R_i·G + V_i·d_0, so the links need not wait for each other.
    links = [(0, 1)]
    for q_i, v_i in zip(q, v, strict=True):
        links.append(((q_i + v_i * links[-1][0]) % ORDER, v_i * links[-1][1] % ORDER))
    d = tuple(group.each(lambda link: _pair(link[0], link[1], d0), links[1:]))

    k = [sum(r), links[-1][0], _dot(r, u), _dot(secrets.rho, v)]
    wk, wq, wv = secrets.scalars("wk", 4), secrets.scalars("wq"), secrets.scalars("wv")
    before = (d0, *d)
    commitments = [
        *right_sides(task.key, outputs, wk, wv),
        *group.each(lambda i: _pair(wq[i], wv[i], before[i]), range(size)),
    ]
    e = final_challenge(statement, d, commitments)

    def respond(nonces: Sequence[int], values: Sequence[int]) -> tuple[bytes, ...]:
        return tuple(group.pack(w - e * value) for w, value in zip(nonces, values, strict=True))

    k1, k2, k3, k4 = respond(wk, k)
    return Shuffle(outputs, c, d, group.pack(e), (k1, k2, k3, k4), respond(wq, q), respond(wv, v))


def holds(task: Task, shuffle: Shuffle) -> bool:
    """Check the proof. Raises BadElement: every point received is multiplied on the way."""
    size = len(task.inputs)
    outputs, c, d = shuffle.outputs, shuffle.c, shuffle.d
    if any(len(part) != size for part in (outputs, c, d, shuffle.q, shuffle.v)):
        return False
    e = group.unpack(shuffle.e)
    k, q, v = ([*map(group.unpack, part)] for part in (shuffle.k, shuffle.q, shuffle.v))
    h, d0 = generators(size)
    statement, u = challenges(task, outputs, c)
    eu = [e * u_j for u_j in u]

    # These come first because they check c and d, which `add` below would take on trust.
    weighted_c = group.combine(eu, c)
    before = (d0, *d)
    chain = group.each(
        lambda i: group.add(group.times(e, d[i]), _pair(q[i], v[i], before[i])), range(size)
    )
    left_sides = [
        group.times(e, group.subtract(group.total(c), group.total(h))),
        group.times(e, group.subtract(d[-1], group.times(prod(u), d0))),
        weighted_c,
        group.combine(eu, [card.a for card in task.inputs]),
        group.combine(eu, [card.b for card in task.inputs]),
    ]
    commitments = [*map(group.add, left_sides, right_sides(task.key, outputs, k, v)), *chain]
    return e == final_challenge(statement, d, commitments)


def generators(size: int) -> tuple[list[Point], Point]:
    return [group.generator("h", i) for i in range(size)], group.generator("d")


def challenges(
    task: Task, outputs: Sequence[Sealed], c: Sequence[Point]
) -> tuple[bytes, list[int]]:
    statement = digest("shuffle-statement", task.hash, encode(outputs), encode(c))
    return statement, [group.hash_to_scalar("u", statement, j) for j in range(len(c))]


def final_challenge(statement: bytes, d: Sequence[Point], commitments: Sequence[Point]) -> int:
    return group.hash_to_scalar("shuffle-challenge", statement, encode(d), encode(commitments))


def right_sides(
    key: Point, outputs: Sequence[Sealed], k: Sequence[int], v: Sequence[int]
) -> list[Point]:
    """The right sides of the five equations, at the nonces or at the responses."""
    h, _ = generators(len(outputs))
    return [
        group.base(k[0]),
        group.base(k[1]),
        group.add(group.base(k[2]), group.combine(v, h)),
        group.add(group.base(-k[3]), group.combine(v, [card.a for card in outputs])),
        group.add(group.times(-k[3], key), group.combine(v, [card.b for card in outputs])),
    ]


def _pair(x: int, y: int, point: Point) -> Point:
    """x·G + y·point"""
    return group.add(group.base(x), group.times(y, point))


def _dot(first: Sequence[int], second: Sequence[int]) -> int:
    return sum(x * y for x, y in zip(first, second, strict=True))
