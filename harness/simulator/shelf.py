"""A simulated laptop's finished records, and the secrets that it keeps to confirm games later."""

from aquarius_lan.fair import wire
from aquarius_lan.fair.log import record
from aquarius_lan.league.results import judge
from aquarius_lan.net.protocol.effects import Held
from aquarius_lan.net.protocol.saved import Saved, Secrets
from aquarius_lan.storage.history import merged


class Shelf:
    """Does in memory what the `Archive` and the `Store` do on a disk."""

    def __init__(self):
        self.files, self.results = {}, {}
        self.unconfirmed = {}
        """The secrets and the running record of each game that is over without our seed."""
        self.kept = []
        """The result of each record that the exchange has stored."""
        self.fetched = set()

    def put(self, result, data):
        self.files[result.game], self.results[result.game] = data, result

    def publish(self, effect, merge):
        data = effect.record
        if merge and effect.game in self.files:
            data = merged([self.files[effect.game], data])
        self.put(effect.result if data == effect.record else judge(record.read(data)), data)

    def read(self, game, with_secrets=False):
        saved = ()
        if with_secrets and game in self.unconfirmed:
            secrets, data = self.unconfirmed[game]
            saved = (Saved(wire.decode(secrets, Secrets), record.read(data)),)
        return Held((self.files[game],) if game in self.files else (), 60, saved)

    def keep(self, effect):
        game = effect.result.game
        if self.read(game).records != effect.held.records:
            return False
        self.put(effect.result, effect.record)
        self.kept.append(effect.result)
        self.fetched.add(game)
        if effect.confirmed:
            del self.unconfirmed[game]
        return True
