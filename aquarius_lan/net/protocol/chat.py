"""Chat between the people at a table.

Chat is not part of the game's log and is not sent again, so a line is lost to any laptop that
cannot be reached at that moment.
"""

from __future__ import annotations

from collections.abc import Sequence
from weakref import WeakKeyDictionary

from aquarius_lan.bounds import Allowance
from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.net.api.codes import CommandError, NoticeCode
from aquarius_lan.net.api.events import Chatted
from aquarius_lan.net.protocol import limits, timing
from aquarius_lan.net.protocol.context import Context
from aquarius_lan.net.protocol.links.mesh import Mesh, RemoteLaptop
from aquarius_lan.net.protocol.messages import Announcement, ChatLine


class Chat:
    def __init__(self, context: Context, mesh: Mesh) -> None:
        self._context = context
        self._mesh = mesh
        self._own = Allowance(limits.CHAT_PER_SECOND, limits.CHAT_BURST)
        self._heard: WeakKeyDictionary[RemoteLaptop, Allowance] = WeakKeyDictionary()

    def say(self, name: str, text: str | Announcement) -> None:
        if isinstance(text, str):
            text = text.strip().encode(errors="replace").decode()
            if not text:
                raise Refusal(CommandError.EMPTY_CHAT)
            if len(text) > limits.CHAT_CHARACTERS:
                raise Refusal(CommandError.CHAT_TOO_LONG, most=limits.CHAT_CHARACTERS)
        if not self._own.take(self._context.now):
            raise Refusal(CommandError.CHAT_TOO_FAST)
        self._mesh.send(self._mesh.everyone(), ChatLine(self._mesh.stamp(), name, text))
        self._show(name, text)

    def hear(self, sender: RemoteLaptop, chat: ChatLine, names: Sequence[str]) -> None:
        """Show a line from another laptop, which may speak only under one of `names`.

        A line under any other name is shown under the first of them, so that nobody can put words
        into another player's mouth. A laptop that sends far too many lines is banned for a while.
        """
        # We allow twice what a sender allows itself, because a slow link can deliver lines all at
        # once that were sent well apart.
        fresh = Allowance(2 * limits.CHAT_PER_SECOND, 2 * limits.CHAT_BURST)
        if self._heard.setdefault(sender, fresh).take(self._context.now):
            if chat.name in names:
                self._show(chat.name, chat.text)
            elif chat.text is not Announcement.CHANGED_DEVICE:
                # This announcement is about one guest, and would be false under another name.
                self._show(names[0], chat.text)
        elif not sender.relayed_chat:
            # We ban only a sender whose lines have all come directly. A laptop that relays lines
            # could save them up and release them at once, to get an honest sender banned.
            self._mesh.ban(sender.key, timing.BAN)

    def _show(self, name: str, text: str | Announcement) -> None:
        if isinstance(text, Announcement):
            self._context.tell(NoticeCode[text.name], player=name)
        else:
            self._context.emit(Chatted(name, text))
