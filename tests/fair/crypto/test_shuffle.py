"""The proof of a shuffle, on the real curve. Each forgery here breaks one equation alone."""

import dataclasses

import pytest
from msgspec.structs import replace

from aquarius_lan.fair.crypto import group, shuffle
from aquarius_lan.fair.crypto.group import ORDER, BadElement
from aquarius_lan.fair.crypto.shuffle import Sealed, Shuffle, Task, Witness
from aquarius_lan.fair.log.bodies import read_body
from aquarius_lan.fair.log.entries import Kind
from aquarius_lan.fair.log.match import Step
from harness.fair_table import Table
from tests.fair.forgery import ORDER_TWO, forge_shuffle, outside, oversized

SECRET, SEED = 777, bytes(32)
HALF = pow(2, -1, ORDER)
SAME, SWAP = ((1, 0), (0, 1)), ((0, 1), (1, 0))
SCALED, BLENDED = ((2, 0), (0, HALF)), ((2, -1), (0, 1))


def task_of(size):
    key = group.base(SECRET)
    cards = [
        Sealed(group.base(k + 1), group.add(group.generator("card", k), group.times(k + 1, key)))
        for k in range(size)
    ]
    return Task(b"context", key, tuple(cards))


def opened(cards):
    return [group.subtract(card.b, group.times(SECRET, card.a)) for card in cards]


TASK = task_of(3)
MADE = shuffle.make(TASK, SEED)


@pytest.mark.parametrize("size", [1, 2, 30])
def test_the_same_cards_come_out_in_new_seals(size):
    task = task_of(size)
    made = shuffle.make(task, SEED)
    assert shuffle.holds(task, made)
    assert opened(made.outputs) == [opened(task.inputs)[j] for j in Witness(SEED, task).order]
    assert not {card.a for card in made.outputs} & {card.a for card in task.inputs}
    assert shuffle.reseal(task, Witness(SEED, task), SECRET) == made.outputs


@pytest.mark.parametrize("matrix", [SAME, SWAP])
def test_the_forger_makes_a_true_proof_of_a_true_shuffle(matrix):
    assert shuffle.holds(task_of(2), forge_shuffle(task_of(2), matrix, matrix))


@pytest.mark.parametrize(
    "how",
    [(SCALED, SCALED), (BLENDED, BLENDED), (SAME, SCALED), (BLENDED, BLENDED, True)],
    ids=["row sums", "product", "commitment", "chain"],
)
def test_forgery_by_a_matrix_that_is_no_permutation(how):
    task = task_of(2)
    forged = forge_shuffle(task, *how)
    assert set(opened(forged.outputs)) != set(opened(task.inputs))
    assert not shuffle.holds(task, forged)


@pytest.mark.parametrize("half", ["a", "b"])
def test_forgery_by_changing_half_of_a_ciphertext(half):
    first, *rest = MADE.outputs
    outputs = (replace(first, **{half: group.base(9)}), *rest)
    assert not shuffle.holds(TASK, shuffle.prove(TASK, Witness(SEED, TASK), outputs))


@pytest.mark.parametrize(
    "change", [{"context": b"other"}, {"key": group.base(5)}, {"inputs": TASK.inputs[::-1]}]
)
def test_another_task_gets_other_secrets_and_needs_another_proof(change):
    other = dataclasses.replace(TASK, **change)
    assert not shuffle.holds(other, MADE)
    assert not set(Witness(SEED, other).scalars("wv")) & set(Witness(SEED, TASK).scalars("wv"))


def test_a_retry_is_the_same_proof():
    assert shuffle.make(TASK, SEED) == MADE


@pytest.mark.parametrize("part", ["outputs", "c", "d", "q", "v"])
def test_every_list_has_its_exact_length(part):
    values = getattr(MADE, part)
    for changed in (values[:-1], values + values[:1]):
        assert not shuffle.holds(TASK, replace(MADE, **{part: changed}))


def spoiled():
    def each(values, spoil):
        return [(*values[:i], spoil(v), *values[i + 1 :]) for i, v in enumerate(values)]

    yield {"e": oversized(MADE.e)}
    for part in "kqv":
        yield from ({part: values} for values in each(getattr(MADE, part), oversized))
    for bad in (outside, lambda point: group.IDENTITY, lambda point: (2).to_bytes(32, "little")):
        for part in "cd":
            yield from ({part: values} for values in each(getattr(MADE, part), bad))
        for spoil in (lambda s, f=bad: Sealed(f(s.a), s.b), lambda s, f=bad: Sealed(s.a, f(s.b))):
            yield from ({"outputs": values} for values in each(MADE.outputs, spoil))


def test_every_point_and_scalar_is_checked():
    for change in spoiled():
        with pytest.raises(BadElement):
            shuffle.holds(TASK, replace(MADE, **change))


def test_nothing_is_shuffled_ahead_of_nonsense():
    table = Table(2).until(Step.MIX)
    cards, goals = read_body(table.next_entry(), tuple[Shuffle, ...])
    off_curve = (2).to_bytes(32, "little")
    wrong = [(), *((Sealed(point, point),) * 5 for point in (off_curve, ORDER_TWO))]
    for body in None, *([cards, replace(goals, outputs=outputs)] for outputs in wrong):
        entry = table.actor.sign(table.match, Kind.MIX, body)
        assert table.players[1].mix_ahead(table.match, entry) is None
