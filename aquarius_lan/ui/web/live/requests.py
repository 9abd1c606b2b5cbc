"""What a page may ask, and how each is carried out. Whether it is allowed, the viewer decides."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, assert_never

import msgspec
from msgspec import Meta, Struct

from aquarius_lan.engine.grid import Cell
from aquarius_lan.engine.moves import MoveCard, move_from_json, move_to_json
from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.engine.rules import DEFAULT_RULES
from aquarius_lan.engine.view import View
from aquarius_lan.net.api import commands
from aquarius_lan.ui.control.answers import answer
from aquarius_lan.ui.snapshot import Arguments, Snapshot, player_names
from aquarius_lan.ui.text import manual
from aquarius_lan.ui.text.refusals import PageError
from aquarius_lan.ui.verbs.catalogue import BY_NAME
from aquarius_lan.ui.verbs.parser import parse
from aquarius_lan.ui.web.live import limits, options, reviews
from aquarius_lan.ui.web.live.guests import Guest, Guests, Visitor
from aquarius_lan.ui.web.live.options import Json

_Number = Annotated[int, Meta(ge=0, lt=1 << 53)]


def _tag(class_name: str) -> str:
    """A page names `JoinRequest` as "join"."""
    return class_name.removesuffix("Request").lower()


class HelloRequest(Struct, tag_field="do", tag="hello"):
    token: str | None = None
    once: str | None = None
    """A token for one use. The guest whom it leads to is known by `token` from now on."""
    language: str | None = None
    screen: bool = False
    file: str | None = None
    """The channel is only to bring this file."""


class Numbered(Struct):
    id: _Number | None = None


class _Request(Numbered, tag_field="do", tag=_tag, kw_only=True):
    pass


class _ForTurn(_Request, kw_only=True):
    """A tap can come twice, or late."""

    game: str
    number: _Number


class PingRequest(_Request):
    pass


class JoinRequest(_Request, kw_only=True):
    name: str


class ClaimRequest(_Request, kw_only=True):
    name: str


class WithdrawRequest(_Request):
    """Takes a `ClaimRequest` back."""


class PlayRequest(_ForTurn, kw_only=True):
    move: Any


class PreviewRequest(_ForTurn, kw_only=True):
    move: Any


class LiftRequest(_ForTurn, kw_only=True):
    source: tuple[int, int] = msgspec.field(name="from")


class HintRequest(_ForTurn):
    pass


class SayRequest(_Request, kw_only=True):
    text: str


class RulesRequest(_Request):
    """The table's rules in full, which few guests read."""


class SawGoalRequest(_Request, tag="saw_goal"):
    pass


class HiddenRequest(_Request, kw_only=True):
    hidden: bool


class UncoverRequest(_Request):
    pass


class ReviewRequest(_Request, kw_only=True):
    """Like `GamesRequest`, it is asked again for as long as the reply has only the progress."""

    game: str = ""
    player: str = ""


class GamesRequest(_Request):
    pass


class VerbRequest(_Request, kw_only=True):
    """What a button sends. The verb itself checks the arguments."""

    verb: str
    arguments: Arguments = ()


class TypeRequest(_Request, kw_only=True):
    """A line as a person typed it."""

    line: str


Request = (
    PingRequest
    | JoinRequest
    | ClaimRequest
    | WithdrawRequest
    | PlayRequest
    | PreviewRequest
    | LiftRequest
    | HintRequest
    | SayRequest
    | RulesRequest
    | SawGoalRequest
    | HiddenRequest
    | UncoverRequest
    | ReviewRequest
    | GamesRequest
    | VerbRequest
    | TypeRequest
)
UNREADABLE = (msgspec.DecodeError, RecursionError, UnicodeError)
_DECODER = msgspec.json.Decoder(Request)


def read(frame: str | bytes) -> Request:
    try:
        request: Request = _DECODER.decode(frame)
    except UNREADABLE as error:
        raise Refusal(PageError.BAD_REQUEST, cause=str(error)) from None
    return request


def hello_in(frame: bytes) -> HelloRequest | None:
    try:
        return msgspec.json.decode(frame, type=HelloRequest)
    except UNREADABLE:
        return None


def id_of(frame: str | bytes) -> int | None:
    try:
        return msgspec.json.decode(frame, type=Numbered).id
    except UNREADABLE:
        return None


class Requests:
    """One for all pages, so that opening another earns no fresh allowance."""

    def __init__(self, guests: Guests) -> None:
        self._guests = guests
        self._typed = limits.BrowserLimiter(limits.TYPED)
        self._talk = limits.BrowserLimiter(limits.TALK)
        self._joins = limits.BrowserLimiter(limits.JOINS)
        self._lifts: tuple[object, Mapping[Cell, Sequence[MoveCard]]] = None, {}

    async def obey(self, request: Request, visitor: Visitor, address: str) -> Json:
        """Returns what the reply says. Raises `Refusal`."""
        if isinstance(request, JoinRequest | ClaimRequest):
            self._seat(request, visitor, address)
        elif isinstance(request, PlayRequest | PreviewRequest | LiftRequest | HintRequest):
            return await self._in_turn(request, visitor, address)
        elif isinstance(request, SayRequest | VerbRequest | TypeRequest):
            return {"lines": await self._do(request, visitor, address)}
        elif isinstance(request, ReviewRequest):
            return await reviews.review(visitor.viewer, request.game, request.player)
        elif isinstance(request, GamesRequest):
            return await reviews.games(visitor.viewer)
        elif isinstance(request, RulesRequest):
            snapshot = visitor.viewer.snapshot()
            table = snapshot.lobby or snapshot.game
            return {
                "rules": list(manual.rules(table.rules if table else DEFAULT_RULES, typed=False))
            }
        elif isinstance(request, WithdrawRequest) and isinstance(visitor, Guest):
            visitor.stop_asking()
        elif isinstance(request, SawGoalRequest):
            visitor.viewer.saw_goal()
        elif isinstance(request, HiddenRequest):
            visitor.hidden = request.hidden
        elif isinstance(request, UncoverRequest):
            visitor.viewer.take_over()
        return {}

    def _seat(self, request: JoinRequest | ClaimRequest, guest: Visitor, address: str) -> None:
        if not isinstance(guest, Guest):
            raise Refusal(PageError.NOT_A_GUEST)
        if not self._joins.allows(address):
            raise Refusal(PageError.TOO_FAST)
        match request:
            case JoinRequest():
                self._guests.join(guest, request.name)
            case ClaimRequest():
                self._guests.ask(guest, request.name)

    async def _in_turn(
        self,
        request: PlayRequest | PreviewRequest | LiftRequest | HintRequest,
        visitor: Visitor,
        address: str,
    ) -> Json:
        snapshot = visitor.viewer.snapshot()
        view, players = _turn(request, snapshot), player_names(snapshot)
        match request:
            case PlayRequest():
                move = move_from_json(request.move, players)
                view.check(move)
                if snapshot.retrying:
                    _spend(self._typed, visitor, address)
                    return {"reason": await visitor.viewer.attempt(move)}
                visitor.viewer.command(commands.Play(view.turn, move))
                return {}
            case PreviewRequest():
                return options.preview(move_from_json(request.move, players), view, players)
            case LiftRequest():
                return self._lifted(request, view)
            case HintRequest():
                _spend(self._typed if snapshot.retrying else self._talk, visitor, address)
                advice = await visitor.viewer.hint()
                return {"move": move_to_json(advice.move, players), "reason": advice.reason}
            case _:
                assert_never(request)

    def _lifted(self, request: LiftRequest, view: View) -> Json:
        """Listing every move is the dearest thing that a page can ask for, so it is done once."""
        if self._lifts[0] != (turn := (request.game, request.number)):
            self._lifts = turn, options.lifts(view)
        return {"place": options.by_face(self._lifts[1].get(request.source, ()), view)}

    async def _do(
        self, request: SayRequest | VerbRequest | TypeRequest, visitor: Visitor, address: str
    ) -> list[str]:
        viewer = visitor.viewer
        _spend(self._typed, visitor, address)
        if isinstance(request, TypeRequest):
            parsed = parse(request.line, viewer.snapshot())
            if parsed is None:
                return []
            if isinstance(parsed, commands.Play):
                raise Refusal(PageError.BAD_REQUEST, cause="a move must name its turn")
            verb, arguments = parsed.verb.name, parsed.arguments
        elif isinstance(request, SayRequest):
            verb, arguments = "say", (request.text,)
        else:
            verb, arguments = request.verb, request.arguments
        if verb in BY_NAME and BY_NAME[verb].costly:
            _spend(self._talk, visitor, address)
        ask = viewer.do(verb, *arguments, sure=True)  # The page has asked first.
        visitor.unnamed = visitor.unnamed and verb != "name"
        return await answer(viewer, ask) if ask else []


def _spend(throttles: limits.BrowserLimiter, visitor: Visitor, address: str) -> None:
    caller = visitor.known.token if isinstance(visitor, Guest) and visitor.present else address
    if not visitor.viewer.operator and not throttles.allows(caller):
        raise Refusal(PageError.TOO_FAST)


def _turn(request: _ForTurn, snapshot: Snapshot) -> View:
    game = snapshot.game
    now = (game.game_id, game.public.number) if game and game.public else None
    if now != (request.game, request.number) or snapshot.move_pending:
        raise Refusal(PageError.STALE_TURN)
    return snapshot.turn_view()
