"""How long a peer waits, in seconds. Safety depends on none of these, only progress does.

The constants are for a good link. Whatever waits for another laptop goes through `Waits`, which
adds to them what the links have been measured to need.
"""

from dataclasses import dataclass

HEARTBEAT = 0.3
RETRY = 0.25
LAG = 0.1
LONGEST_STEP = 0.25
"""A longer gap between two inputs means that this laptop slept, not that the others did."""
CALM = 1.5
"""Without news. After this, a peer looks at its timers only when it sends a heartbeat."""
DIRECT_SILENCE = 0.8
HOST_SILENCE = 1.5
COMPLAINT = 1.0
"""How long a complaint outlasts its cause."""
AWAY_SILENCE = 2.0
LOBBY_SILENCE = 3.0
SETUP_SILENCE = 10.0
SETUP_STALL = 10.0
FORGET = 30.0
BAN = 10.0
"""For a laptop that went past a limit."""
LOOK_AROUND = 1.0
CONNECT = 0.5
NEWCOMER = 10.0
ALONE = 3.0
HANDSHAKE = 10.0
SKIP_AFTER = 30.0
WISH = 120.0
"""How long a typed vote stands."""
STANDSTILL = 600.0
"""Without play. After this, a game no longer keeps its table from those who queue."""
SLOW = 1.0
SEEDS = 5.0
SEEDS_WITHOUT_MAJORITY = 30.0
GATHER_EVIDENCE = 1.0
LINGER = 10.0
LAST_WORDS = 1.0
INVITATION = 5.0
OUTLIER_SLACK = 1.0
"""The most that laptops which a majority can do without may add to the slack for a commit."""


@dataclass(frozen=True, slots=True)
class Waits:
    """Each wait grows by `slack` for every exchange that has to fit into it."""

    slack: float = 0.0
    """How much longer than on a good link an answer may take. See `delays`."""

    @property
    def retry(self) -> float:
        """Before something is sent again."""
        return RETRY + self.slack

    @property
    def lag(self) -> float:
        """A peer that is behind for less than this is about to commit by itself."""
        return LAG + self.slack / 2

    @property
    def direct_silence(self) -> float:
        """After this, a link is routed around."""
        return DIRECT_SILENCE + self.slack

    @property
    def redial(self) -> float:
        """A laptop whose link has closed, and that is not back after this, has gone."""
        return DIRECT_SILENCE + 5 * self.slack

    @property
    def host_silence(self) -> float:
        return HOST_SILENCE + 2 * self.slack

    @property
    def commit(self) -> float:
        """For an entry to reach the host, its proposal the others, and their votes us."""
        return HOST_SILENCE + 4 * self.slack

    @property
    def shuffle(self) -> float:
        """More, for an entry of many packets. A lossy link carries only a few in a round trip."""
        return 4 * self.slack

    @property
    def away_silence(self) -> float:
        return AWAY_SILENCE + 3 * self.slack

    @property
    def lobby_silence(self) -> float:
        return LOBBY_SILENCE + 5 * self.slack

    @property
    def dismissal(self) -> float:
        """After one laptop has sent us away, for the others to do so, and their silence to show."""
        return self.look_around + self.away_silence + self.lobby_silence

    @property
    def setup_silence(self) -> float:
        return SETUP_SILENCE + 8 * self.slack

    @property
    def setup_stall(self) -> float:
        """Without a new entry."""
        return SETUP_STALL + 12 * self.slack + self.shuffle

    @property
    def whole_deal(self) -> float:
        """The longest that the three rounds of a set-up can take."""
        return 3 * self.setup_stall

    @property
    def forget(self) -> float:
        """A non-player that has been silent for this long no longer takes up a place."""
        return FORGET + 5 * self.slack

    @property
    def look_around(self) -> float:
        """A laptop with enough seats of its own still listens this long for a table to join."""
        return LOOK_AROUND + 4 * self.slack

    @property
    def connect(self) -> float:
        """A laptop that we have just dialled may be about to tell us of a running game."""
        return CONNECT + 6 * self.slack

    @property
    def alone(self) -> float:
        """For everyone who is at the table to have been heard."""
        return ALONE + 8 * self.slack

    @property
    def handshake(self) -> float:
        return HANDSHAKE + 4 * self.slack

    @property
    def slow(self) -> float:
        """After this, the screen names whoever holds things up."""
        return SLOW + self.slack

    @property
    def seeds(self) -> float:
        return SEEDS + 5 * self.slack

    @property
    def seeds_without_majority(self) -> float:
        """Too few seeds during an outage are worth a longer wait than a seed that is withheld."""
        return SEEDS_WITHOUT_MAJORITY + 5 * self.slack

    @property
    def gather_evidence(self) -> float:
        return GATHER_EVIDENCE + 2 * self.slack

    @property
    def linger(self) -> float:
        """After the verdict, for whoever still needs something of us for theirs."""
        return LINGER + 5 * self.slack

    @property
    def invitation(self) -> float:
        """For a watcher to agree to take a leaver's place."""
        return INVITATION + 3 * self.slack

    @property
    def last_words(self) -> float:
        """For a player's leaving to be committed. They are waiting to go, so it stays short."""
        return LAST_WORDS + min(3 * self.slack, 5.0)
