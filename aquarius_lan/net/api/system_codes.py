"""What can go wrong with the network or the disk. The UI words these; comments name the details.

A `reason` is the operating system's own text, such as "No space left on device".
"""

from enum import StrEnum, auto


class StartError(StrEnum):
    """Why a session or a listing cannot start. Raised as a `Refusal`."""

    HOME_UNUSABLE = auto()  # path, reason: a game could not be saved, so none is begun
    BAD_INTERFACE = auto()  # address, choices (this laptop's addresses)
    BAD_PORT = auto()  # port: not from 1 to 65535
    PORT_BUSY = auto()  # port
    CANNOT_LISTEN = auto()  # port, reason
    BAD_ADDRESS = auto()  # address: not HOST:PORT
    UNKNOWN_HOST = auto()  # address
    NOT_LOOPBACK = auto()  # address, interface: a loopback interface reaches only this laptop
    JOIN_REFUSED = auto()  # address: the laptop is there, but nothing listens on that port
    JOIN_SILENT = auto()  # address: no answer, as behind a firewall
    JOIN_NO_ROUTE = auto()  # address: on another network, or switched off
    JOIN_NOT_PERMITTED = auto()  # address: macOS has not granted local network access
    JOIN_NOT_A_TABLE = auto()  # address: some other program answered
    JOIN_OTHER_TABLE = auto()  # address, table (the one there), wanted


class IoNotice(StrEnum):
    """Sent as a `Notice`. The session goes on."""

    NO_MDNS = auto()  # reason: others will need the join line
    NOT_PERMITTED = auto()  # macOS has not granted the terminal local network access
    JOIN_PENDING = auto()  # address: no answer yet, so back to the unfinished game meanwhile
    CANNOT_SAVE = auto()  # path, reason: this laptop stays out of the game until it can save
    SAVING_AGAIN = auto()
    LOBBY_NOT_SAVED = auto()  # path, reason: a restart would lose the seats and the guests
    RECORD_NOT_SAVED = auto()  # path, reason
    KEY_NOT_SAVED = auto()  # player, path, reason: it is tried again until the program ends
    NEW_PERSON = auto()  # player, players (the others who have played from this home)
    KNOWN_AS = auto()  # player, name (the former one that the command gave)
    SAVE_REPAIRED = auto()  # game (hex): a half-written last entry was cut off
    SAVE_SET_ASIDE = auto()  # game (hex), path: its votes are lost, so it cannot be resumed
    FILE_SET_ASIDE = auto()  # file (its name), path (where it is now): nothing depends on it


class Diagnosis(StrEnum):
    """What `doctor` found."""

    INTERFACE = auto()  # name, address, virtual (bool: Docker, a VM or a VPN)
    NO_NETWORK = auto()
    ONLY_LOOPBACK = auto()  # address: told to use an address that no other laptop can reach
    MULTICAST_WORKS = auto()  # address: our own packet went out and came back in
    MULTICAST_HEARD = auto()  # count: other devices whose multicast reached us
    MULTICAST_QUIET = auto()  # no other device was heard
    MULTICAST_NOT_SENT = auto()  # address, reason
    MULTICAST_NOT_RECEIVED = auto()  # address: a firewall on this laptop drops it
    MDNS_PORT_HELD = auto()  # reason: another program keeps UDP port 5353 to itself
    NOT_PERMITTED = auto()  # macOS has not granted the terminal local network access
    CAN_LISTEN = auto()
    CANNOT_LISTEN = auto()  # reason
    NO_TABLES = auto()
    TABLE_ANSWERS = auto()  # table, address
    TABLE_OTHER_VERSION = auto()  # table, address, newer (bool)
    TABLE_GONE = auto()  # address: still advertised, but nothing listens there
    TABLE_SILENT = auto()  # address: a firewall on that laptop, or the access point
    LINK_WORKS = auto()  # address, milliseconds (its round trip)
    LINK_SLOW = auto()  # address, milliseconds: it works, but players will notice
    LINK_DROPS_LARGE = auto()  # address: small packets pass, and full ones do not
    LINK_BREAKS = auto()  # address: it answered, and then stopped or hung up
    CLIENTS_ISOLATED = auto()  # laptops are advertised, but none can be reached


class Remedy(StrEnum):
    """What `doctor` suggests, the likeliest cure first."""

    CONNECT = auto()  # join the same Wi-Fi as the others
    DROP_INTERFACE = auto()  # leave out --interface and AQUARIUS_INTERFACE
    GRANT_ACCESS = auto()  # System Settings > Privacy & Security > Local Network
    OPEN_FIREWALL = auto()  # allow the program, or UDP port 5353 and the table's port
    USE_JOIN = auto()  # play --join HOST:PORT, from a friend's lobby
    USE_HOTSPOT = auto()
    DROP_VPN = auto()  # or lower the MTU
    MOVE_CLOSER = auto()  # to the access point
    UPGRADE = auto()  # all laptops need the same version
    OPEN_TABLE = auto()  # have a friend start play, and run doctor again
