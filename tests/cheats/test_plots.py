import pytest

from aquarius_lan.fair.log.versions import VERSIONS
from harness.toy_crypto import toy_crypto
from tests.cheats.keep import check_as_named
from tests.cheats.plots import ONLY_IN_VERSION_1, PLOTS

CASES = [(name, n) for name in PLOTS for n in VERSIONS if n == 1 or name not in ONLY_IN_VERSION_1]


@pytest.mark.parametrize(("name", "version"), CASES)
@toy_crypto()
def test_plot(name, version):
    check_as_named(name, PLOTS[name](VERSIONS[version]))
