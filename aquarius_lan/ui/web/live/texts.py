"""The page's fixed words. Whatever counts or tells a story is worded in the state instead."""

from aquarius_lan.engine.cards import ELEMENTS, Action
from aquarius_lan.ui.i18n import _, pgettext
from aquarius_lan.ui.text import invitation
from aquarius_lan.ui.text.cards import action_name, element_name


def texts() -> dict[str, str]:
    """In the current language, by the keys that the scripts use."""
    names = {str(element): element_name(element) for element in ELEMENTS}
    names |= {str(action): action_name(action) for action in Action}
    return names | _joining() | _lobby() | _primer() | _playing() | _ending() | _menu()


def _joining() -> dict[str, str]:
    return {
        "connecting": _("Looking for the table…"),
        "reconnecting": _("The laptop is out of reach. Trying again…"),
        "moving": _("Your seat is moving to another laptop…"),
        "moved_here": _("The laptop of {name} now holds your cards."),
        "stranded": _(
            "If {name} has left, scan any other invitation, and ask for your seat there."
        ),
        "wrong_link": _("This link is wrong or has expired. Scan the code on the laptop again."),
        "gone": _("The table seems to have closed. If it has not, scan its code again."),
        "offline": _("The laptop is out of reach. Try again in a moment."),
        "try_again": pgettext("page", "Try again"),
        "invited": _("{name} invites you to the table {table}."),
        "your_name": pgettext("page", "Your name"),
        "join": pgettext("page", "Join"),
        "played_before": _("I have played here before"),
        "allow": pgettext("page", "Allow"),
        "agree": pgettext("page", "Agree"),
        "invite": pgettext("page", "Invite a friend"),
        "qr": _("The invitation, as a QR code"),
        "scan": _("Scan with the Camera app to join"),
        "cannot_open": invitation.heading(),
        "cures": " ".join(invitation.cures()),
        "use_address": _("Use the address {address}"),
        "forgetful": _(
            "This browser blocks storage, so after a reload you must ask for your seat by name."
        ),
        "stay_awake": _("A locked phone cannot signal your turn. Set a longer screen timeout."),
        "table_screen": _("Open the table screen, for a television"),
    }


def _lobby() -> dict[str, str]:
    return {
        "table_name": pgettext("page", "Table {table}"),
        "aim": _("Be the first to join {length} panels of your secret element"),
        "rules": pgettext("page", "Rules: {rules}"),
        "players": pgettext("page", "Players"),
        "you": pgettext("page", "you"),
        "bot": _("bot"),
        "hair_of": pgettext("page", "hair {length} cm"),
        "is_ready": pgettext("page", "ready"),
        "not_ready": pgettext("page", "not ready"),
        "say_ready": pgettext("page", "I am ready"),
        "unready": pgettext("page", "Wait, not yet"),
        "waiting": _("The game starts when everybody is ready."),
        "queue": _("Waiting for a seat: {names}"),
        "watching": pgettext("page", "Watching: {names}"),
        "best": _("Best ratings: {players}."),
        "last_game": pgettext("page", "The last game"),
        "about_you": pgettext("page", "Name and hair"),
        "your_hair": _("Your hair, in cm. The longest starts."),
        "save": pgettext("page", "Save"),
        "add_bot": pgettext("page", "Add a bot"),
        "remove": pgettext("page", "Remove {name}"),
        "settings": pgettext("page", "Rules and clock"),
    }


def _primer() -> dict[str, str]:
    return {
        "how_to_play": pgettext("page", "How to play"),
        "all_rules": pgettext("page", "All the rules"),
        "back": pgettext("page", "Back"),
        "next": pgettext("page", "Next"),
        "got_it": pgettext("page", "Got it"),
        "goal_title": _("One element is secretly yours"),
        "goal_text": _(
            "It is your goal. Hold the round card in the corner to see it, and let nobody else."
        ),
        "match_title": _("Lay a card that matches"),
        "match_text": _(
            "One of its panels must touch a panel of the same element. Match several elements at "
            "once, and you draw extra cards."
        ),
        "chain_title": _("A chain of {length} wins"),
        "chain_text": _(
            "Join that many panels of your element, large or small. It does not matter who lays "
            "the last one."
        ),
        "action_title": _("Actions change everything"),
        "action_text": _(
            "Play one instead of laying a card: take or move a card, or trade hands or goals. So "
            "keep your goal to yourself!"
        ),
    }


def _playing() -> dict[str, str]:
    return {
        "table": _("The cards on the table"),
        "hand": pgettext("page", "Your hand"),
        "no_cards": _("No cards"),
        "cards": pgettext("page", "Cards: {count}"),
        "chains": _("Longest chains"),
        "pile": pgettext("page", "Pile"),
        "dealing": pgettext("page", "Dealing"),
        "your_turn": pgettext("page", "Your turn"),
        "pick_card": pgettext("page", "Choose a card."),
        "must_pass": _("No card can be played, so you pass."),
        "unplayable": _("It cannot be played now."),
        "pick_cell": pgettext("page", "Choose a lit place"),
        "turn_tip": _("The card turns to fit."),
        "pick_zap": _("Choose the card to take."),
        "pick_move": _("Choose the card to move."),
        "pick_partner": _("Choose whom to trade with."),
        "pick_way": _("Choose which way."),
        "left": pgettext("page", "To the left"),
        "right": pgettext("page", "To the right"),
        "spare": pgettext("page", "Spare {number}"),
        "bonus": _("Extra cards: {count}"),
        "no_change": _("The longest chains stay as they are."),
        "turn_card": pgettext("page", "Turn the card"),
        "put_back": pgettext("page", "Put it back"),
        # Translators: the button that confirms a move. It has room for about 8 letters.
        "confirm": pgettext("page", "Play"),
        "as_action": pgettext("page", "As an action"),
        "wild_as": _("Play the wild as…"),
        "hint": pgettext("page", "Hint"),
        "show_all": _("Show the whole table"),
        "seen_goal": _("You know this goal. Hold your own to see it."),
        "show_goal": _("Show your goal"),
        "hold_goal": _("Hold to see your goal"),
        "uncover": _("I am {name}: show my cards"),
        "nudge": _("Nudge the player whose turn it is"),
        "talk": pgettext("page", "Chat and log"),
        "unread": pgettext("page", "Chat and log. Unread: {count}"),
        "say": pgettext("page", "Say something"),
        "send": pgettext("page", "Send"),
    }


def _ending() -> dict[str, str]:
    return {
        "result": pgettext("page", "The result"),
        "details": pgettext("page", "Details"),
        "fairness": _("How the game was checked"),
        "rematch": pgettext("page", "Rematch"),
        "new_match": pgettext("page", "New match"),
        "ready_again": _("Ready for a rematch: {names}"),
        "to_lobby": pgettext("page", "To the lobby"),
        "replay": pgettext("page", "Replay"),
        "review": pgettext("page", "Review"),
        "your_games": pgettext("page", "Your games"),
        "record": pgettext("page", "Record"),
        "standings": pgettext("page", "Standings"),
        "tonight": _("Tonight"),
        "all_time": pgettext("page", "All time"),
        "bots": pgettext("page", "Bots"),
        "rating": pgettext("page", "Rating"),
        "won": pgettext("page", "Wins"),
        "played": pgettext("page", "Games"),
        "no_games": _("No game has been finished at this table yet."),
        "plotted": _("Ratings over time, and head to head"),
    }


def _menu() -> dict[str, str]:
    return {
        "menu": pgettext("page", "Menu"),
        "close": pgettext("page", "Close"),
        "cancel": pgettext("page", "Cancel"),
        "leave": _("Leave…"),
        "more": _("More options"),
        "language": pgettext("page", "Language"),
        "sound_on": pgettext("page", "Sound is on"),
        "sound_off": pgettext("page", "Sound is off"),
        "resume": pgettext("page", "Play on"),
        "sit_in": pgettext("page", "Play the next game"),
        "keys": _(
            "Keys: 1 to 9 choose a card, the arrows a place, and Enter plays. R turns the card, "
            "Esc puts it back. Hold G for your goal. H is a hint, C the chat. + and - zoom, Shift "
            "with an arrow pans, and F shows all."
        ),
    }
