"""`games` and `review` know whose laptop this is, and tell of that person's play."""

import json
import re
import subprocess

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


def test_a_program_that_asks_for_the_review_at_the_end_gets_it_before_the_exit():
    command = [*kit.program_for(SOLO), *SOLO, "--json"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as program:
        events = []
        for line in program.stdout:
            events.append(json.loads(line))
            if events[-1]["event"] == "end":
                program.stdin.write(b"review\n")
                program.stdin.flush()
    assert program.returncode == 0 and events[-1]["to"] == "review"
    assert events[-1]["message"].startswith("Ada: chance to win")
