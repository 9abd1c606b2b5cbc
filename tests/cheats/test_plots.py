import pytest

from tests.cheats.keep import check_as_named
from tests.cheats.plots import PLOTS
from tests.fair.toy import toy_crypto


@pytest.mark.parametrize("name", PLOTS)
@toy_crypto()
def test_plot(name):
    check_as_named(name, PLOTS[name]())
