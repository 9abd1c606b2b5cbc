import pytest

from tests.net.simulator.storm import fast
from tests.net.simulator.world import Sim


@pytest.fixture
def sim():
    with fast():
        yield Sim(seed=1)
