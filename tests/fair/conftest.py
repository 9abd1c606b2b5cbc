import pytest

from tests.fair.toy import toy_crypto


@pytest.fixture
def toy():
    with toy_crypto():
        yield
