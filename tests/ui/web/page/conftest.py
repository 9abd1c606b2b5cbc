"""The laptop is in one network namespace and Chromium in another, where the system allows it."""

import pytest

from harness.browser import PHONE, Tab, chromium, is_available
from harness.guest import Guest
from harness.inviter import Inviter
from harness.lan import Lan


@pytest.fixture(scope="module")
def lan():
    with Lan(2) as made:
        yield made


@pytest.fixture(scope="module")
def browser(request):
    """A module whose table runs in this process sets `ON_LOOPBACK`."""
    if not is_available():
        pytest.skip("needs Chromium on PATH, and Playwright")
    here = getattr(request.module, "ON_LOOPBACK", False)
    with chromium(None if here else request.getfixturevalue("lan")[1]) as started:
        yield started


@pytest.fixture
def invite(lan, browser, tmp_path):
    """Starts the inviting laptop. It must print no traceback."""
    laptops = []

    def start(*flags, at=0, home="home", **options):
        laptops.append(Inviter(lan[at], tmp_path / home, *flags, **options))
        return laptops[-1]

    yield start
    for laptop in laptops:
        laptop.kill()
        assert "Traceback" not in laptop.printed


@pytest.fixture
def visit(browser):
    """Opens a link on a new device, or `beside` a guest's tab. No script may fail."""
    tabs = []

    def open_link(url, device=PHONE, kind=Guest, beside=None, motion="reduce", **options):
        if beside:
            context = beside.screen.page.context
        else:
            context = browser.new_context(**device, reduced_motion=motion, **options)
        tabs.append(Tab(context, url))
        return kind(tabs[-1])

    yield open_link
    for context in browser.contexts:
        context.close()
    assert [error for tab in tabs for error in tab.errors] == []
