"""A sentence for each trouble with the network or the disk, and for all that `doctor` says."""

from aquarius_lan.net.api.system_codes import Diagnosis, IoNotice, Remedy, StartError
from aquarius_lan.ui.i18n import N_
from aquarius_lan.ui.text.wording import Wordings, either

_NOT_PERMITTED = N_(
    "macOS keeps this terminal off the local network. Allow it under System Settings > "
    "Privacy & Security > Local Network."
)

FAILED: Wordings = {
    StartError.HOME_UNUSABLE: N_(
        "Games cannot be saved in {path}: {reason}. Free some space, allow writing there, "
        "or set AQUARIUS_HOME to another folder."
    ),
    StartError.BAD_INTERFACE: N_(
        'This laptop has no address "{address}". For --interface or AQUARIUS_INTERFACE, '
        "choose from: {choices}."
    ),
    StartError.BAD_PORT: N_("There is no port {port}. Choose one from 1024 to 65535."),
    StartError.PORT_BUSY: N_("Port {port} is in use. Choose another, or leave out --port."),
    StartError.CANNOT_LISTEN: N_("Cannot listen on port {port}: {reason}. Try another --port."),
    StartError.BAD_ADDRESS: N_('"{address}" is not HOST:PORT. Copy it from the lobby of a friend.'),
    StartError.UNKNOWN_HOST: N_(
        'No laptop is known as "{address}". Copy the address from the lobby of a friend.'
    ),
    StartError.NOT_LOOPBACK: N_(
        "{address} cannot be reached from {interface}. Leave out --interface and "
        "AQUARIUS_INTERFACE."
    ),
    StartError.JOIN_REFUSED: N_(
        "No table is open at {address}. Check the port, which changes at each start."
    ),
    StartError.JOIN_SILENT: N_(
        "{address} does not answer. Check the address, or let that laptop join yours instead."
    ),
    StartError.JOIN_NO_ROUTE: N_(
        "{address} is out of reach. Check that you are on the same network."
    ),
    StartError.JOIN_NOT_PERMITTED: _NOT_PERMITTED,
    StartError.JOIN_NOT_A_TABLE: N_("Some other program answers at {address}. Check the port."),
    StartError.JOIN_OTHER_TABLE: N_(
        'The table at {address} is "{table}", not "{wanted}". Leave out --table to join it.'
    ),
}

TROUBLE: Wordings = {
    IoNotice.NO_MDNS: N_("Friends cannot find this laptop by themselves ({reason}). Use --join."),
    IoNotice.NOT_PERMITTED: _NOT_PERMITTED,
    IoNotice.JOIN_PENDING: N_("{address} does not answer yet. Back to your unfinished game."),
    IoNotice.CANNOT_SAVE: N_(
        "Cannot save to {path}: {reason}. Free some space or allow writing there, "
        "and this laptop plays on."
    ),
    IoNotice.SAVING_AGAIN: N_("Saving works again."),
    IoNotice.LOBBY_NOT_SAVED: N_(
        "Cannot save the lobby in {path}: {reason}. A restart would lose its seats and settings."
    ),
    IoNotice.RECORD_NOT_SAVED: N_(
        "The record could not be saved to {path}: {reason}. Ask a friend for a copy."
    ),
    IoNotice.KEY_NOT_SAVED: N_(
        "The key of {player} could not be saved to {path}: {reason}. "
        "Without it, their rating starts anew next time."
    ),
    IoNotice.NEW_PERSON: N_(
        "{player} is new on this laptop, and does not get the rating of {players}. "
        'To rename yourself, start with your old name and type "name {player}".'
    ),
    IoNotice.KNOWN_AS: N_('{name} is now called {player}. To change that, type "name {name}".'),
    IoNotice.SAVE_REPAIRED: N_(
        "The last save of game {game} was cut short, and has been repaired."
    ),
    IoNotice.SAVE_SET_ASIDE: N_("Game {game} is too damaged to resume. What is left is in {path}."),
    IoNotice.FILE_SET_ASIDE: N_('"{file}" could not be used, and was set aside as {path}.'),
}

DIAGNOSIS: Wordings = {
    Diagnosis.INTERFACE: either(
        "virtual",
        N_("{name} has the address {address}, and looks like Docker, a VM or a VPN."),
        N_("{name} has the address {address}."),
    ),
    Diagnosis.NO_NETWORK: N_("This laptop is on no network."),
    Diagnosis.ONLY_LOOPBACK: N_("Only {address} is used, which no other laptop can reach."),
    Diagnosis.MULTICAST_WORKS: N_("Multicast goes out and comes in on {address}."),
    Diagnosis.MULTICAST_HEARD: N_("Other devices heard by multicast: {count}."),
    Diagnosis.MULTICAST_QUIET: N_("No other device was heard by multicast."),
    Diagnosis.MULTICAST_NOT_SENT: N_("Multicast cannot be sent from {address}: {reason}."),
    Diagnosis.MULTICAST_NOT_RECEIVED: N_("A firewall here drops multicast to {address}."),
    Diagnosis.MDNS_PORT_HELD: N_("Another program keeps UDP port 5353 to itself: {reason}."),
    Diagnosis.NOT_PERMITTED: N_("macOS keeps this terminal off the local network."),
    Diagnosis.CAN_LISTEN: N_(
        "This laptop can open a port. Its firewall was not tested: that takes another device."
    ),
    Diagnosis.CANNOT_LISTEN: N_("This laptop cannot open a port for a table: {reason}."),
    Diagnosis.NO_TABLES: N_("No table is in sight."),
    Diagnosis.TABLE_ANSWERS: N_('The table "{table}" answers at {address}.'),
    Diagnosis.TABLE_OTHER_VERSION: either(
        "newer",
        N_('The table "{table}" at {address} needs a newer aquarius-lan.'),
        N_('The table "{table}" at {address} runs an older aquarius-lan.'),
    ),
    Diagnosis.TABLE_GONE: N_("No table is open at {address} any more."),
    Diagnosis.TABLE_SILENT: N_("{address} does not answer: a firewall or the Wi-Fi blocks it."),
    Diagnosis.LINK_WORKS: N_(
        "The link to {address} can carry a game. A round trip takes {milliseconds} ms."
    ),
    Diagnosis.LINK_SLOW: N_(
        "The link to {address} can carry a game, but slowly. A round trip takes {milliseconds} ms."
    ),
    Diagnosis.LINK_DROPS_LARGE: N_(
        "The link to {address} loses large packets, so a game would stop."
    ),
    Diagnosis.LINK_BREAKS: N_("The link to {address} opens, but then breaks off."),
    Diagnosis.CLIENTS_ISOLATED: N_(
        "Laptops are in sight, but none can be reached. The access point may isolate its clients."
    ),
}

ADVICE: Wordings = {
    Remedy.CONNECT: N_("Join the same Wi-Fi as your friends."),
    Remedy.DROP_INTERFACE: N_(
        "To play with other laptops, drop --interface and AQUARIUS_INTERFACE."
    ),
    Remedy.GRANT_ACCESS: N_(
        "Allow the terminal under System Settings > Privacy & Security > Local Network."
    ),
    Remedy.OPEN_FIREWALL: N_(
        "Let Python through the firewall, or open UDP port 5353 and the TCP port of --port."
    ),
    Remedy.USE_JOIN: N_(
        'Run "{program} play --join HOST:PORT" with the address in the lobby of a friend.'
    ),
    Remedy.USE_HOTSPOT: N_("Turn on a phone's hotspot, and connect every laptop to it."),
    Remedy.DROP_VPN: N_("Turn off any VPN, or set the MTU to 1280, on both laptops."),
    Remedy.MOVE_CLOSER: N_("Move closer to the access point, and pause any downloads."),
    Remedy.UPGRADE: N_("Install the same version on every laptop."),
    Remedy.OPEN_TABLE: N_('Ask a friend to run "aquarius-lan", then run this check again.'),
}
