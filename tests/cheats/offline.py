"""Run a trick at a table with no network, where every entry commits at once."""

from aquarius_lan.fair.codes import Invalid
from aquarius_lan.fair.log.evidence import BadEntry
from aquarius_lan.fair.log.match import Step
from harness.fair_table import NEWEST, SMALL, Table
from tests.cheats.tricks import CHEATER, Cheater


class Caught(Exception):
    pass


class CrookedTable(Table):
    def __init__(self, trick, seed, version):
        super().__init__(3, SMALL, seed, version=version)
        self.cheater = Cheater.corrupt(self.players[CHEATER], trick)
        self.tried = trick.entry is None
        self.evidence = ()

    def accuse(self, evidence):
        raise Caught(evidence)

    def play_out(self):
        try:
            while not self.match.end:
                entry = self.cheater.crooked(self.match)
                self.tried |= entry is not None
                honest_mix = entry is None and self.match.need.step is Step.MIX
                self.commit(entry or self.next_entry(), trusted=honest_mix)
        except Invalid:
            self.evidence = (BadEntry(entry),)
        except Caught as caught:
            self.evidence = caught.args
        return self


def table_with(trick, version=NEWEST):
    """The first seeded game in which the trick gets its chance."""
    tables = (CrookedTable(trick, seed, version).play_out() for seed in range(50))
    return next(table for table in tables if table.tried)
