from aquarius_lan.bounds import Limiter


def test_each_key_has_its_burst_and_then_one_act_in_a_period():
    now = 0
    limiter = Limiter(lambda: now, 2, burst=2)
    assert [limiter.allows(key) for key in "aaab"] == [True, True, False, True]
    now = 1
    assert (limiter.allows("a"), limiter.wait("a"), limiter.wait("b")) == (False, 1, 0)
    now = 2
    assert [limiter.allows("a"), limiter.allows("a")] == [True, False]


def test_a_period_that_changes_counts_from_the_last_act():
    now, period = 0, 1
    limiter = Limiter(lambda: now, lambda: period)
    limiter.note()
    now, period = 3, 4
    assert not limiter.allows()
    period = 2
    assert limiter.allows()


def test_a_flood_of_keys_pushes_out_only_those_that_are_silent():
    limiter = Limiter(lambda: 0, 1)
    assert limiter.allows("silent") and limiter.allows("busy")
    for key in range(5000):
        assert limiter.allows(key) and not limiter.allows("busy")
    assert limiter.allows("silent")
