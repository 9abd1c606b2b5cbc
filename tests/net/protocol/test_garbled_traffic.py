"""A sample of `python -m scripts.fuzz traffic`."""

from harness.fuzz_targets import TrafficTarget
from harness.toy_crypto import toy_crypto


@toy_crypto()
def test_lies_in_any_message_end_no_program():
    assert "verdict" in set(map(TrafficTarget(), range(2))), "no lie reached a game's end"
