"""A replica with its parts laid open, so that a test can inspect or bend them."""


class Opened:
    """`opened.ledger` is the replica's `_ledger`. What is set here is set on the replica."""

    def __init__(self, replica):
        parts = {name.removeprefix("_"): part for name, part in vars(replica).items()}
        vars(self).update(parts, replica=replica)

    def __getattr__(self, name):
        return getattr(self.replica, name)

    def __setattr__(self, name, value):
        setattr(self.replica, name, value)

    @property
    def head(self):
        return self.replica.state

    @property
    def running(self):
        return self.replica.phase.running

    @property
    def player(self):
        """The signer of its first peer."""
        return self.channel.signers.get(self.channel.first_peer)
