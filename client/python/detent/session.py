"""What a client knows, and what it owes the server. It has no socket, so both clients share it.

Whatever has to wait is a flow: a generator that yields what it waits for. A client runs a flow by sending
`output`, and giving `receive` what it reads, until the wait is over.
"""

import inspect
import math
import random
import time
import weakref
from collections import deque
from collections.abc import Awaitable, Callable, Generator, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from google.protobuf.message import DecodeError

from .errors import DetentError
from .frames import frame, take_messages
from .generated.messages import Event, Player, Welcome
from .mirror import Mirror
from .records import read_value
from .schema import ClientMessage, Message, ServerMessage, python_path

__tracebackhide__ = True

T = TypeVar("T")
Token = str | Callable[[], str] | None

PROTOCOL_VERSION = 1
HEARTBEAT = frame(ClientMessage(heartbeat={}))
MAX_EVENTS = 100_000  # of one world, that nobody has taken
PARTING_TIMEOUT = 2  # s

_FINAL = {"kicked", "replaced", "unauthenticated", "unsupportedVersion", "tlsRequired",
          "badResponse", "closed"}
_BLAMELESS = {"disconnected", "shuttingDown", "timeout"}  # No request has caused these.


class Wait(NamedTuple):
    ready: Callable[[], object]
    timeout: float | None = None  # s, after which the flow goes on anyway


Flow = Generator[Wait | Awaitable[Any], Any, T]


def call(function: Callable[..., Any], *arguments: object) -> Flow[Any]:
    """Calls a function of the user's, which for the asyncio client may be a coroutine's."""
    result = function(*arguments)
    return (yield result) if inspect.isawaitable(result) else result


@dataclass
class Turn:
    """A backend's chance to act after a tick."""

    tick: int
    events: list[Event]  # since its last turn
    repeat: bool  # It has had a turn at this tick already, so skip what is done once a tick.
    reconnected: bool  # The connection was lost since its last turn, and events with it.
    _id: int = field(default=0, repr=False, compare=False)


class WorldState:
    """What a session has heard of one world."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.tick = 0
        self.destroyed = False
        self.events: deque[Event] = deque(maxlen=MAX_EVENTS)
        self.overflowed = False
        self.reconnected = False
        self.handler: Callable[[Turn], object] | None = None
        self.in_turn = False
        self.failure: Exception | None = None  # of the handler, or of joining or subscribing again


class Answer:
    """The reply or the error that a request will get."""

    def __init__(self, request: Message) -> None:
        self.request = request
        self.outcome: Message | DetentError | None = None

    def has_come(self) -> bool:
        return self.outcome is not None

    def wait(self) -> Flow[Message]:
        if self.outcome is None:
            yield Wait(self.has_come)
        if isinstance(self.outcome, DetentError):
            raise self.outcome
        return self.outcome


def _error_of(error: Message) -> DetentError:
    return DetentError(read_value("ErrorCode", error.code), error.message, python_path(error.path))


class Session:
    def __init__(self, token: Token, timeout: float, reconnect_timeout: float) -> None:
        self.output = bytearray()
        self.connected = False
        self.ready = False  # connected, greeted, and back where it was
        self.failure: DetentError | None = None  # why it has ended for good
        self.patience = timeout  # s of silence after which the server counts as gone
        self.reconnect_timeout = reconnect_timeout
        self.reconnections = 0
        self.welcome = Welcome(ServerMessage().reply.welcome)
        self.joined: WorldState | None = None
        self.player: Player | None = None
        self.mirror = Mirror()
        self.turns: deque[tuple[WorldState, Turn]] = deque()  # for the client to take

        self._token, self._timeout = token, timeout
        self._input = bytearray()
        self._seq = 0
        self._answers: dict[int, Answer] = {}
        self._joined = ServerMessage().reply.joined
        self._interest = ClientMessage().set_interest
        self._worlds: weakref.WeakValueDictionary[str, WorldState] = weakref.WeakValueDictionary()
        # The accepted requests whose effect ends with the connection, oldest first, by world and by effect.
        self._sticky: dict[tuple[WorldState, str], Message] = {}

    def world(self, name: str) -> WorldState:
        return self._worlds.get(name) or self._worlds.setdefault(name, WorldState(name))

    def has_handlers(self) -> bool:
        return any(world.handler for world, _ in self._sticky)

    def is_behind(self, tick: int) -> bool:
        """Whether a snapshot is overdue, as when the server has held it back for a slow reader."""
        world = self._joined.world
        rate = self._interest.snapshot_rate or world.snapshot_rate
        interval = math.ceil(world.tick_rate / rate) if self.ready and self.joined else math.inf
        return bool(tick - self.mirror.tick > interval)

    # Requests

    def post(self, request: Message) -> Answer:
        answer = Answer(request)
        if self.connected:
            request.seq = self._seq = self._seq % 0xFFFFFFFF + 1
            self._answers[self._seq] = answer
            self.output += frame(request)
        else:
            answer.outcome = self.failure or DetentError("interrupted", "the connection was lost")
        return answer

    def until_ready(self) -> Flow[None]:
        if not self.ready:
            yield Wait(lambda: self.ready)

    def ask(self, request: Message) -> Flow[Message]:
        yield from self.until_ready()
        answer = self.post(request)
        if not request.HasField("input"):
            return (yield from answer.wait())
        # An input is answered only if it is refused, which is known once a later request has been.
        try:
            reply = yield from self.post(ClientMessage(world=request.world, ping={})).wait()
        finally:
            self._answers.pop(request.seq, None)
        return (yield from answer.wait()) if answer.has_come() else reply

    def take_turn(self, world: WorldState, turn: Turn) -> Flow[None]:
        """Runs the world's handler, and lets the step go on. Raises what the handler raises."""
        if not world.handler:
            return
        world.in_turn, failure, reconnections = True, "", self.reconnections
        try:
            yield from call(world.handler, turn)
        except BaseException as error:
            if isinstance(error, DetentError) and (world.destroyed or error.code == "interrupted"):
                return  # The world has ended under it, or its next turn says that it has reconnected.
            failure = ascii(error)[:200]
            raise
        finally:
            world.in_turn = False
            if turn._id and self.ready and self.reconnections == reconnections and not world.destroyed:
                self.post(ClientMessage(world=world.name, end_turn={"id": turn._id, "failure": failure}))

    # What the server sends

    def receive(self, data: bytes) -> None:
        self._input += data
        try:
            for message in take_messages(self._input):
                self._take(message)
        except (DecodeError, KeyError) as error:
            self.lose(DetentError("badResponse", f"what the server sent makes no sense: {error!r}"))

    def _take(self, message: Message) -> None:
        kind = message.WhichOneof("kind")
        if kind in ("reply", "error") and (answer := self._answers.pop(message.seq, None)):
            answer.outcome = message.reply if kind == "reply" else _error_of(message.error)
            if kind == "reply":
                self._accept(answer.request, message.reply)
        elif kind == "event":
            self._take_event(message.event)
        elif kind == "snapshot":
            self.mirror.apply(message.snapshot)
            if self.joined:
                self.joined.tick = self.mirror.tick
        elif kind == "telemetry":
            self.mirror.take_telemetry(message.telemetry)
        elif kind == "heartbeat":
            self.output += HEARTBEAT
        elif kind == "goodbye":
            self.lose(_error_of(message.goodbye))

    def _take_event(self, event: Message) -> None:
        world, kind = self._worlds.get(event.world), event.WhichOneof("kind")
        if not world or not kind:
            return
        if kind == "turn" and world.handler:
            turn = Turn(event.tick, list(world.events), event.turn.repeat, world.reconnected, event.turn.id)
            self.turns.append((world, turn))
            world.tick, world.reconnected = event.tick, False
            world.events.clear()
            return
        world.overflowed |= len(world.events) == MAX_EVENTS
        world.events.append(Event(event))
        if kind == "world_destroyed":
            self._end(world)
        elif kind == "player_changed" and self.player and world is self.joined:
            if event.player_changed.id == self.player.id:
                self.player = Player(event.player_changed)

    def _accept(self, request: Message, reply: Message) -> None:
        kind, world = request.WhichOneof("request"), self._worlds.get(request.world)
        if not world:
            return
        if kind in ("step", "ping", "get_state", "join"):
            world.tick, world.destroyed = reply.tick, False
        elif reply.WhichOneof("result") in ("batch_result", "body_id", "joint_id"):
            world.tick = reply.tick - 1  # These commands' methods return a result in place of the tick.
        if kind == "join":
            if self.joined and self.joined is not world:
                self._forget(self.joined)
            self.joined, self._joined, self._interest = world, reply.joined, request.join.interest
            self.player = Player(reply.joined.player) if reply.joined.HasField("player") else None
            self._stick(world, kind, request)
        elif kind == "set_interest":
            self._interest = request.set_interest
            self._stick(world, kind, request)
        elif kind == "subscribe_telemetry":
            body = self.mirror.find(read_value("Ref", request.subscribe_telemetry.body))
            self._stick(world, f"telemetry {body and body.id}", request)
        elif kind in ("subscribe", "unsubscribe"):
            self._stick(world, "subscribe", request)
            if not request.subscribe.lockstep:
                world.handler = None
            if kind == "unsubscribe" and world is not self.joined:
                self._forget(world)
        elif kind == "leave":
            self._forget(world)
        elif kind == "destroy_world":
            self._end(world)

    def _stick(self, world: WorldState, effect: str, request: Message) -> None:
        self._sticky.pop((world, effect), None)
        self._sticky[world, effect] = request

    def _forget(self, world: WorldState) -> None:
        self._sticky = {key: request for key, request in self._sticky.items() if key[0] is not world}
        world.handler = None
        if world is self.joined:
            self.joined = self.player = None

    def _end(self, world: WorldState) -> None:
        world.destroyed = True
        self._forget(world)

    # Connections

    def greet(self) -> Flow[None]:
        """Starts a new connection, and brings it to where the last one was."""
        token = self._token() if callable(self._token) else self._token
        returning = bool(self.welcome.protocol_version)
        self.connected, self.patience = True, self._timeout
        hello = ClientMessage(hello={"protocol_version": PROTOCOL_VERSION, "token": token or ""})
        self.welcome = Welcome((yield from self.post(hello).wait()).welcome)
        self.patience = self.welcome.idle_timeout or self._timeout
        for key, request in list(self._sticky.items()):
            if key in self._sticky:
                yield from self._restore(*key, request)
        if not self.connected:
            raise DetentError("interrupted", "the connection was lost")
        self.ready = True
        self.reconnections += returning

    def _restore(self, world: WorldState, effect: str, request: Message) -> Flow[None]:
        world.reconnected = True
        if effect == "join":
            request.join.resume_token, request.join.as_player = self._joined.resume_token, bool(self.player)
        try:
            yield from self.post(request).wait()
        except DetentError as error:
            if not self.connected:
                raise
            if error.code == "unknownWorld":  # It is reported as it would have been then.
                self._take_event(ServerMessage(event={"world": world.name, "world_destroyed": {}}).event)
            elif effect == "join" and error.code == "unknownBody" and request.join.interest.HasField("area"):
                request.join.interest.ClearField("area")  # The body that it followed has gone.
                yield from self._restore(world, effect, request)
            elif effect == "join" and self._joined.resume_token:
                self._joined.resume_token = ""  # Its place has expired, so it joins as it did at first.
                yield from self._restore(world, effect, request)
            elif effect in ("join", "subscribe"):
                world.failure = error
                self._forget(world)
            else:
                self._sticky.pop((world, effect), None)

    def lose(self, why: DetentError) -> None:
        """Ends the connection, and the session too unless it is worth connecting again."""
        self.connected = self.ready = False
        self._input.clear()
        self.output.clear()
        if why.code in _FINAL or not self.reconnect_timeout:
            self.failure = self.failure or why
        code = "interrupted" if why.code in _BLAMELESS else why.code
        for answer in self._answers.values():
            answer.outcome = DetentError(code, why.message, why.path)
        self._answers.clear()
        for _, turn in self.turns:
            turn._id = 0  # No step waits for it any more.

    def retry_delays(self) -> Iterator[float]:
        """The seconds to wait before each attempt to reconnect, until it is time to give up."""
        deadline, delay = time.monotonic() + self.reconnect_timeout, 0.1
        while not self.failure and time.monotonic() < deadline:
            yield delay * random.SystemRandom().uniform(0.5, 1)  # A test's seeded generator is left alone.
            delay = min(2 * delay, 3)

    def part(self) -> Flow[None]:
        """Frees the player's seat, and tells worlds not to wait for this backend."""
        self.reconnect_timeout = 0
        if not self.ready:
            return
        requests = [ClientMessage(world=world.name, unsubscribe={})
                    for world, effect in self._sticky if effect == "subscribe" and world.handler]
        if self.joined:
            requests.append(ClientMessage(leave={}))
        answers = [self.post(request) for request in requests]
        yield Wait(lambda: all(answer.has_come() for answer in answers), PARTING_TIMEOUT)
