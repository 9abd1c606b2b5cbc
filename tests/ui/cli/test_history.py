"""`games` and `review` know whose laptop this is, and tell of that person's play."""

import re

from tests.ui import kit

SOLO = ("play", "--solo", "--name", "Ada", "--auto", "easy", "--chain", "3", "--pace", "0")


def run(*arguments):
    done = kit.run(*arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout.decode()


def test_the_list_of_games_has_each_loss_per_move_and_plots_it_with_the_rating():
    for _game in range(2):
        run(*SOLO, "--json")
    listed = run("games", "--plain")
    losses = re.findall(r"\(([0-9.]+)% lost per move\)", listed)
    told = re.search(r"lower is better\), oldest game first: (.*)\.", listed)[1]
    assert len(losses) == 2 and list(map(float, told.split(","))) == list(map(float, losses[::-1]))
    rating = re.search(r"Rating, oldest game first: \d+, (\d+)", listed)[1]
    assert f"{rating}?" in run("standings")
    assert "█" in run("games")
    assert run("review").startswith("Ada: chance to win")
