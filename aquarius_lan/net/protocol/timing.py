"""How long a laptop waits for things, in seconds.

A wrong value here can make a game slow or make it stall, but can never make laptops commit
different logs. The constants suit a good link. Code that waits for another laptop uses `Waits`,
which adds what the links have been measured to need, and which explains the constants that it uses.
"""

from dataclasses import dataclass

HEARTBEAT = 0.3
RETRY = 0.25
LAG = 0.1
LONGEST_STEP = 0.25
"""A longer gap between two inputs means that this laptop slept, so no more than this is counted."""
CALM = 1.5
"""After this long without news, a laptop takes a step only when it sends a heartbeat."""
DIRECT_SILENCE = 0.8
HOST_SILENCE = 1.5
COMPLAINT = 1.0
"""How long a peer keeps up a complaint against the host after its cause has gone."""
AWAY_SILENCE = 2.0
LOBBY_SILENCE = 3.0
SETUP_SILENCE = 10.0
SETUP_STALL = 10.0
FORGET = 30.0
BAN = 10.0
"""How long a laptop that exceeded a limit is shut out."""
LOOK_AROUND = 1.0
CONNECT = 0.5
NEWCOMER = 10.0
"""For this long after it starts, a laptop may accept that others were at the table before it."""
ALONE = 3.0
HANDSHAKE = 10.0
SKIP_AFTER = 30.0
"""How long the game waits for a player who is away before it goes on without them."""
WISH = 120.0
"""How long a vote that a person typed, such as one to skip a player, remains in force."""
STANDSTILL = 600.0
"""After this long without play, a game no longer keeps those who queue from starting their own."""
SLOW = 1.0
SEEDS = 5.0
SEEDS_WITHOUT_MAJORITY = 30.0
GATHER_EVIDENCE = 1.0
LINGER = 10.0
LAST_WORDS = 1.0
FAREWELL = 0.3
"""How long a leaver stays after its last guest has gone, to tell their pages and the queue."""
INVITATION = 5.0
OUTLIER_SLACK = 1.0
"""The most slack that a slow laptop can add to a commit if a majority can do without it."""


@dataclass(frozen=True, slots=True)
class Waits:
    """The timeouts for one path or one table.

    Each is a constant above, plus one `slack` for every exchange of messages that must fit into it.
    """

    slack: float = 0.0
    """How much longer an answer may take than on a good link. `delays` measures it."""

    @property
    def retry(self) -> float:
        """How long to wait for an answer before sending a message again."""
        return RETRY + self.slack

    @property
    def lag(self) -> float:
        """A laptop that has been behind for less than this will probably catch up
        without our help.
        """
        return LAG + self.slack / 2

    @property
    def direct_silence(self) -> float:
        """After this much silence on a link, messages are also relayed through other laptops."""
        return DIRECT_SILENCE + self.slack

    @property
    def redial(self) -> float:
        """If a laptop's link has closed and it is not heard again within this time, it has gone."""
        return DIRECT_SILENCE + 5 * self.slack

    @property
    def host_silence(self) -> float:
        """After this much silence from the host, a peer complains about it."""
        return HOST_SILENCE + 2 * self.slack

    @property
    def commit(self) -> float:
        """The time for an entry to reach the host, its proposal the other peers, and their votes
        us.
        """
        return HOST_SILENCE + 4 * self.slack

    @property
    def shuffle(self) -> float:
        """The extra time for a shuffle, whose entry is many packets long.

        A link that loses packets carries only a few of them in each round trip.
        """
        return 4 * self.slack

    @property
    def away_silence(self) -> float:
        """After this much silence, a laptop counts as away."""
        return AWAY_SILENCE + 3 * self.slack

    @property
    def lobby_silence(self) -> float:
        """After this much silence, a laptop's bid no longer counts in the lobby."""
        return LOBBY_SILENCE + 5 * self.slack

    @property
    def dismissal(self) -> float:
        """After one laptop has sent us away, the time for the others to do so and to
        fall silent.
        """
        return self.look_around + self.away_silence + self.lobby_silence

    @property
    def setup_silence(self) -> float:
        """After this much silence from one of its players, a deal is given up."""
        return SETUP_SILENCE + 8 * self.slack

    @property
    def setup_stall(self) -> float:
        """After this long without a new entry, a deal is given up."""
        return SETUP_STALL + 12 * self.slack + self.shuffle

    @property
    def whole_deal(self) -> float:
        """The longest that the three rounds of a deal can take."""
        return 3 * self.setup_stall

    @property
    def forget(self) -> float:
        """A non-player that has been silent for this long is forgotten, which makes room for
        another.
        """
        return FORGET + 5 * self.slack

    @property
    def look_around(self) -> float:
        """How long a laptop listens for others at its table, even if it has enough
        seats to start.
        """
        return LOOK_AROUND + 4 * self.slack

    @property
    def connect(self) -> float:
        """How long to wait for a laptop that we have just dialled, which may tell us of a running
        game.
        """
        return CONNECT + 6 * self.slack

    @property
    def alone(self) -> float:
        """The time within which a newcomer should have heard every laptop that is at the table."""
        return ALONE + 8 * self.slack

    @property
    def handshake(self) -> float:
        """A link that has not passed the handshake within this time is closed."""
        return HANDSHAKE + 4 * self.slack

    @property
    def slow(self) -> float:
        """After this long without progress, the screen names whoever holds the game up."""
        return SLOW + self.slack

    @property
    def seeds(self) -> float:
        """How long to wait at the end of a game for every peer to reveal its seed."""
        return SEEDS + 5 * self.slack

    @property
    def seeds_without_majority(self) -> float:
        """The wait for seeds while no majority can be reached.

        It is longer, because the cause is then more likely an outage than a player who withholds a
        seed.
        """
        return SEEDS_WITHOUT_MAJORITY + 5 * self.slack

    @property
    def gather_evidence(self) -> float:
        """How long a halted game waits for further evidence before its audit."""
        return GATHER_EVIDENCE + 2 * self.slack

    @property
    def linger(self) -> float:
        """How long we stay after our verdict, for laptops that need something from us to reach
        theirs.
        """
        return LINGER + 5 * self.slack

    @property
    def invitation(self) -> float:
        """How long a leaving player waits for a watcher to agree to take over."""
        return INVITATION + 3 * self.slack

    @property
    def last_words(self) -> float:
        """How long a laptop that is stepping away waits for the log to record that.

        A person is waiting for the program to end, so this stays short even on a slow link.
        """
        return LAST_WORDS + min(3 * self.slack, 5.0)
