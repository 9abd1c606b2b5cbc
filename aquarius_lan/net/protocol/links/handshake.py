"""The handshake, which decides whether a link leads to a laptop that belongs at this table.

Each end keeps greeting until it has admitted the other, and answers any greeting that does not
admit it yet. Either end may therefore lose a message, or restart, at any point.

A laptop has two keys: one that encrypts its links, and one with which it signs. The transport
(CURVE) has already proved that the other end holds its link key. The greeting proves which signing
key goes with it.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol

from aquarius_lan.bounds import Allowance
from aquarius_lan.fair import wire
from aquarius_lan.fair.crypto import keys
from aquarius_lan.fair.names import name_key
from aquarius_lan.net.api.codes import TableError
from aquarius_lan.net.api.options import Options
from aquarius_lan.net.protocol import limits
from aquarius_lan.net.protocol.context import Context
from aquarius_lan.net.protocol.effects import Send
from aquarius_lan.net.protocol.links.greeting import (
    GREETING,
    PROTOCOL_VERSION,
    GreetingHeader,
    Hello,
    Listing,
    read_greeting,
)
from aquarius_lan.net.protocol.links.mesh import Mesh

if TYPE_CHECKING:
    from aquarius_lan.net.protocol.links.password import Attempt, PasswordProofs


class HandshakeOwner(Protocol):
    """What the handshake needs from the node that owns it."""

    def listing(self) -> Listing | None: ...
    def expects(self, link: bytes) -> bool: ...
    def disagree(self, link: bytes, cause: TableError, age: float) -> None: ...


@dataclass
class _Visit:
    """The state of the handshake on one link."""

    since: float
    signature: bytes
    admitted: bool = False
    hello: Hello | None = None
    attempt: Attempt | None = None
    outcome: PasswordProofs | None = None
    busy: bool = False
    allowance: Allowance = field(
        default_factory=lambda: Allowance(limits.GREETINGS_PER_SECOND, limits.GREETING_BURST)
    )


class Handshake:
    def __init__(
        self,
        context: Context,
        identity: keys.Identity,
        options: Options,
        mesh: Mesh,
        owner: HandshakeOwner,
    ) -> None:
        self._context = context
        self._identity = identity
        self._options = options
        self._mesh = mesh
        self._owner = owner
        self._visits: dict[bytes, _Visit] = {}
        self._greetings = context.retries()
        self._attempts = context.retries()
        self._guesses = Allowance(limits.PASSWORD_TRIES_PER_SECOND, limits.PASSWORD_TRY_BURST)

    def admitted(self, link: bytes) -> bool:
        visit = self._visits.get(link)
        if visit is not None and visit.admitted and not self._mesh.knows(link):
            self.forget(link)
            return False
        return visit is not None and visit.admitted

    def begin(self, link: bytes) -> None:
        """Greet a link that has just come up, or that has spoken without having been admitted."""
        if link not in self._visits:
            self._make_room()
            self._mesh.notice(link)
            signature = self._identity.sign("hello", self._identity.box_key + link)
            self._visits[link] = _Visit(self._context.now, signature)
        if self._greetings.allows(link):
            self._greet(link)

    def forget(self, link: bytes) -> None:
        self._visits.pop(link, None)

    def reject(self, link: bytes) -> None:
        self.forget(link)
        self._mesh.unlinked(link)
        self._mesh.hang_up(link)

    def tick(self) -> None:
        """Greet unfinished links again, and close those that have taken too long."""
        for link, visit in list(self._visits.items()):
            if self.admitted(link) or link not in self._visits:
                continue
            if (
                self._context.now - visit.since > self._context.waits.handshake
                and not self._owner.expects(link)
            ):
                self.reject(link)
            else:
                self.begin(link)
                self._prove(link, visit)

    def receive(self, link: bytes, data: bytes) -> None:
        """Handle a greeting, or any data at all from a link that has not been admitted."""
        if not self.admitted(link):
            self.begin(link)
        greeting = data[:1] == GREETING
        if not self._visits[link].allowance.take(self._context.now) or (
            greeting and len(data) > limits.GREETING_BYTES
        ):
            self.reject(link)
            return
        try:
            hello = read_greeting(data)
        except wire.Malformed:
            return
        if name_key(hello.table) != name_key(self._options.table):
            self.reject(link)
        elif cause := self._mismatch(hello):
            self._refuse(link, cause, hello)
        elif isinstance(hello, Hello):
            self._consider(link, self._visits[link], hello)

    def _mismatch(self, hello: GreetingHeader) -> TableError | None:
        if not isinstance(hello, Hello):
            newer = hello.version > PROTOCOL_VERSION
            return TableError.NEEDS_NEWER_PROGRAM if newer else TableError.NEEDS_OLDER_PROGRAM
        if hello.private != (self._options.password is not None):
            return TableError.NEEDS_PASSWORD if hello.private else TableError.HAS_NO_PASSWORD
        return None

    def _consider(self, link: bytes, visit: _Visit, hello: Hello) -> None:
        if not keys.verify(hello.key, "hello", link + self._identity.box_key, hello.signature):
            self.reject(link)
            return
        visit.hello = hello
        if hello.private:
            self._prove(link, visit)
        elif not visit.admitted:
            self._admit(link, visit, hello)
            return
        if not hello.admits and link in self._visits:
            self.begin(link)

    def _admit(self, link: bytes, visit: _Visit, hello: Hello) -> None:
        if self._mesh.admit(link, hello.key):
            visit.admitted = True
            self._greet(link)
        else:
            self.reject(link)

    def _refuse(self, link: bytes, cause: TableError, hello: GreetingHeader) -> None:
        # We greet once more before hanging up, so that the other end can see the cause too.
        self._greet(link)
        self.reject(link)
        self._owner.disagree(link, cause, hello.age / 1000)

    def _prove(self, link: bytes, visit: _Visit) -> None:
        """Take the next step of the password exchange, if there is one to take.

        The end with the lower link key asks by sending its message first. The other end answers
        with its own message and a proof, and then the asker sends its proof.
        """
        hello, attempt, outcome = visit.hello, visit.attempt, visit.outcome
        if hello is None or visit.busy or (visit.admitted and hello.admits):
            return
        asking = self._identity.box_key < link
        answered = attempt is not None and hello.answers == attempt.message
        if outcome is not None and outcome.theirs == hello.pake:
            if answered and not outcome.accepts(hello.proof):
                self._refuse(link, TableError.WRONG_PASSWORD, hello)
            elif answered and not visit.admitted:
                self._admit(link, visit, hello)
        elif asking and attempt is not None and outcome is None:
            if answered:
                self._exchange(link, visit, attempt, hello.pake)
        elif (asking or hello.pake) and self._may_try(link):
            self._exchange(link, visit, None, b"" if asking else hello.pake)

    def _may_try(self, link: bytes) -> bool:
        """Whether to start another exchange. Each is one guess at the password, so they are
        limited.

        The players of our game do not share the strangers' limit, so a guesser cannot lock them
        out.
        """
        return self._attempts.allows(link) and (
            self._owner.expects(link) or self._guesses.take(self._context.now)
        )

    def _exchange(self, link: bytes, visit: _Visit, begun: Attempt | None, theirs: bytes) -> None:
        def job() -> tuple[Attempt, PasswordProofs | None]:
            from aquarius_lan.net.protocol.links.password import (
                # The library is slow to import, and only private tables need it.
                Attempt,
            )

            attempt = begun or Attempt(
                self._options.password or "", self._identity.box_key, link, self._context.entropy
            )
            return attempt, attempt.finish(theirs) if begun or theirs else None

        def then(result: tuple[Attempt, PasswordProofs | None]) -> None:
            visit.attempt, visit.outcome = result
            visit.busy = False
            if self._visits.get(link) is visit:
                self._greet(link)
                self._prove(link, visit)

        visit.busy = True
        self._context.work(job, then)

    def _greet(self, link: bytes) -> None:
        visit = self._visits[link]
        private = self._options.password is not None
        listing = self._owner.listing()
        if private and listing is not None:
            listing = Listing(listing.playing, b"", (), "")
        hello = Hello(
            version=PROTOCOL_VERSION,
            table=self._options.table,
            age=int(self._context.now * 1000),
            key=self._identity.key,
            signature=visit.signature,
            private=private,
            listing=listing,
            admits=visit.admitted,
            pake=visit.attempt.message if visit.attempt else b"",
            answers=visit.outcome.theirs if visit.outcome else b"",
            proof=visit.outcome.proof if visit.outcome else b"",
        )
        self._context.emit(Send(link, GREETING + wire.encode(hello)))

    def _make_room(self) -> None:
        """If too many strangers are in the handshake, close the link that has waited longest."""
        waiting = [
            link
            for link, visit in self._visits.items()
            if not visit.admitted and not self._owner.expects(link)
        ]
        if len(waiting) >= limits.HANDSHAKES:
            self.reject(waiting[0])
