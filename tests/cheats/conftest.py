import pytest

from tests.net.simulator import storm


@pytest.fixture
def fast():
    with storm.fast():
        yield
