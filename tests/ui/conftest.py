import pytest

from aquarius_lan.ui.cli.main import main
from aquarius_lan.ui.i18n import use_language
from tests.ui.kit import Talk


@pytest.fixture(autouse=True)
def _english_again():
    yield
    use_language("en")


@pytest.fixture
def command(capsys):
    """Runs a command in this process, and gives its exit code, output and errors."""

    def run(*arguments):
        code = main([str(argument) for argument in arguments])
        return code, *capsys.readouterr()

    return run


@pytest.fixture
def talk():
    """Starts the real program, and ends it after the test."""
    started = []

    def start(*arguments):
        started.append(Talk(*arguments))
        return started[-1]

    yield start
    for program in started:
        program.close()
