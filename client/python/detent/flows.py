"""What clients and worlds do, as flows. The blocking and the asyncio classes both run these."""

import inspect
import math
import ssl
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from .errors import ConditionNotMet, DetentError
from .generated.messages import Event, Player, Stepped, Topic, Welcome
from .mirror import BodyState, Mirror
from .records import PropertyValue, read_value
from .scenes import Source, file_of, read_rules, source_fields
from .schema import FIELDS, ClientMessage, Message, fold
from .session import MAX_EVENTS, Flow, Session, Token, Turn, Wait, WorldState, call
from .values import Ref, fill, suggest

__tracebackhide__ = True

DEFAULT_ADDRESS = "127.0.0.1:7420"
MAX_EXPLAINED = 10  # bodies, when `step_until` fails

Columns = dict[str, list[Any]]

_EVENT_KINDS = {key: field.name for key, field in FIELDS["Event"].items() if field.oneof == "kind"}


def _build(world: str, name: str, fields: dict[str, Any], **envelope: Any) -> Message:
    request = ClientMessage(world=world)
    fill(getattr(request, name), FIELDS["ClientMessage"][fold(name)].type, fields, name)
    return fill(request, "ClientMessage", envelope) if envelope else request


def _request(session: Session, world: str, name: str, given: dict[str, Any], result: str) -> Flow[Any]:
    """`given` has the arguments of a generated method."""
    fields = {key: value for key, value in given.items() if value is not None and key != "self"}
    outer = ("at_tick",) if name == "cancel_scheduled" else ("at_tick", "tag")
    envelope = {key: fields.pop(key) for key in outer if key in fields}
    request = _build(world, name, fields, **envelope)
    if name == "set_rules":
        read_rules(request.set_rules, Path())
    elif name == "step" and session.has_handlers():
        request.step.concurrent = True  # or the ends of its turns would wait for it
    try:
        reply = yield from session.ask(request)
    except DetentError as error:
        if error.code == "backendFailed":
            _raise_failure(session.world(world))
        raise
    # A command that is scheduled for later has no result yet, which reads as 0 or as an empty record.
    return read_value(FIELDS["Reply"][fold(result)].type, getattr(reply, result)) if result else reply.tick


def _raise_failure(world: WorldState) -> None:
    failure, world.failure = world.failure, None
    if failure:
        raise failure


def _event_filter(kinds: tuple[str, ...]) -> Callable[[Event], bool]:
    for kind in kinds:
        if fold(kind) not in _EVENT_KINDS:
            hint = suggest(kind, _EVENT_KINDS.values())
            raise DetentError("invalidArgument", f"no event is named {kind!r}{hint}")
    names = {_EVENT_KINDS[fold(kind)] for kind in kinds}
    return lambda event: not names or event.kind in names


def _describe(body: BodyState) -> str:
    (x, y), (vx, vy) = body.position, body.velocity
    return (f"{body.name or body.id!r}: position ({x:.4g}, {y:.4g}), angle {body.angle:.4g}, "
            f"velocity ({vx:.4g}, {vy:.4g}), angular velocity {body.angular_velocity:.4g}"
            + (f", properties {body.properties}" if body.properties else ""))


def _cells(label: str, body: BodyState) -> dict[str, Any]:
    cells: dict[str, Any] = {"x": body.position.x, "y": body.position.y, "angle": body.angle,
                             "velocity_x": body.velocity.x, "velocity_y": body.velocity.y,
                             "angular_velocity": body.angular_velocity}
    cells |= {f"properties.{name}": value for name, value in body.properties.items()}
    return {f"{label}.{name}": value for name, value in cells.items()}


class BaseClient:
    def __init__(self, address: str, token: Token, tls: bool | ssl.SSLContext, timeout: float,
                 reconnect_timeout: float) -> None:
        host, _, port = address.removeprefix("tls://").rpartition(":")
        if not host or "/" in host or not port.isdecimal() or int(port) > 65535:
            raise DetentError("invalidArgument", f"must be HOST:PORT or tls://HOST:PORT, got {address!r}",
                              "address")
        tls = tls or address.startswith("tls://")
        self.address = address
        self._host, self._port, self._timeout = host.strip("[]"), int(port), timeout
        self._tls = ssl.create_default_context() if tls is True else tls or None
        self._session = Session(token, timeout, reconnect_timeout)

    @property
    def welcome(self) -> Welcome:
        """The server's version and capabilities, and this client's role."""
        return self._session.welcome

    @property
    def reconnections(self) -> int:
        """How many times it has connected again. Events from the time away are lost."""
        return self._session.reconnections

    def _unreachable(self, error: Exception) -> DetentError:
        return DetentError("unreachable", f"cannot connect to {self.address}: {str(error) or 'timed out'}")

    def _request(self, name: str, given: dict[str, Any], result: str) -> Flow[Any]:
        return _request(self._session, "", name, given, result)

    def _create_world(self, source: Source, name: str, **options: Any) -> Flow[WorldState]:
        file = file_of(source)
        try:
            request = _build(name, "create_world", source_fields(source) | options)
            read_rules(request.create_world.scene.rules, file.parent if file else Path())
            created = (yield from self._session.ask(request)).created
        except DetentError as error:
            if not file or error.code != "invalidArgument":
                raise
            raise DetentError(error.code, f"{error.message} (in {str(file)!r})", error.path) from None
        for warning in created.warnings:
            warnings.warn(f"{file or created.name}: {warning}", stacklevel=4)
        world = self._session.world(created.name)
        world.tick, world.destroyed = created.tick, False
        return world

    def _step_all(self, worlds: Iterable["BaseWorld | str"], ticks: int) -> Flow[list[Stepped]]:
        session = self._session
        yield from session.until_ready()
        fields = {"ticks": ticks, "concurrent": "endTurn" in self.welcome.capabilities or None}
        names = [world if isinstance(world, str) else world.name for world in worlds]
        requests = [_build(name, "step", fields) for name in names]
        answers = [session.post(request) for request in requests]
        for answer in answers:  # None is still stepping when an error is raised.
            yield Wait(answer.has_come)
        replies: list[Message] = [answer.outcome for answer in answers]
        for request, reply in zip(requests, replies):
            if isinstance(reply, DetentError):
                _raise_failure(session.world(request.world))
                raise DetentError(reply.code, f"{reply.message} (in the world {request.world!r})", reply.path)
        return [Stepped(reply.stepped) for reply in replies]


class BaseWorld:
    def __init__(self, session: Session, state: WorldState) -> None:
        self._session, self._state = session, state
        self._looked_at: dict[int, None] = {}  # the bodies that a condition has asked for, in order

    def __repr__(self) -> str:
        return f"<World {self.name!r} at tick {self.tick}>"

    @property
    def name(self) -> str:
        return self._state.name

    @property
    def tick(self) -> int:
        """The last tick that this client has heard of."""
        return self._state.tick

    @property
    def destroyed(self) -> bool:
        """Whether this client has heard that the world is gone."""
        return self._state.destroyed

    @property
    def player(self) -> Player | None:
        """This client's id, seat and bodies, if it has joined as a player."""
        return self._session.player if self._has_joined() else None

    def _has_joined(self) -> bool:
        return self._session.joined is self._state

    def _request(self, name: str, given: dict[str, Any], result: str = "") -> Flow[Any]:
        return _request(self._session, self.name, name, given, result)

    def _look(self, bodies: Iterable[Ref] = (), properties_only: bool = False) -> Flow[Mirror]:
        """The state as it is now, or if this client has joined, as its latest snapshot has it."""
        session = self._session
        yield from session.until_ready()
        if not self._has_joined():
            _raise_failure(self._state)
            request = _build(self.name, "get_state", {"bodies": bodies, "properties_only": properties_only})
            state = (yield from session.ask(request)).state
            return Mirror().apply(state)
        tick = yield from self._request("ping", {})
        yield Wait(lambda: not session.is_behind(tick))
        if not self._has_joined():
            return (yield from self._look(bodies, properties_only))
        return session.mirror

    def _body(self, body: Ref) -> Flow[BodyState]:
        mirror = yield from self._look([body])
        found = mirror.find(body)
        if not found:
            name = body.name or body.id if isinstance(body, BodyState) else body
            hint = suggest(str(name), map(str, mirror.bodies()))
            raise DetentError("unknownBody", f"this client sees no body {name!r}{hint}", "body")
        self._looked_at[found.id] = None
        return found

    def _bodies(self) -> Flow[dict[str | int, BodyState]]:
        return (yield from self._look()).bodies()

    def _properties(self) -> Flow[dict[str, PropertyValue]]:
        return dict((yield from self._look(properties_only=True)).properties)

    def _check_events(self) -> None:
        state = self._state
        _raise_failure(state)
        if state.handler:
            raise DetentError("wrongState", "in lockstep, the events go to the handler")
        if state.overflowed:
            state.overflowed = False
            raise DetentError("limitExceeded", f"over {MAX_EVENTS:,} events waited, and some are lost; "
                                               "take them more often, or subscribe to fewer topics")

    def _events(self, kinds: tuple[str, ...]) -> Flow[list[Event]]:
        wanted, state = _event_filter(kinds), self._state
        try:
            yield from self._request("ping", {})  # What has happened by now comes before the answer.
        except DetentError as error:
            if error.code != "unknownWorld" or not state.destroyed:
                raise
        self._check_events()
        events = list(state.events)
        state.events.clear()
        state.events.extend(event for event in events if not wanted(event))
        return list(filter(wanted, events))

    def _next_event(self, kinds: tuple[str, ...], timeout: float | None) -> Flow[Event]:
        wanted, state = _event_filter(kinds), self._state
        self._check_events()
        yield Wait(lambda: any(map(wanted, state.events)) or state.destroyed or state.failure, timeout)
        self._check_events()
        for i, event in enumerate(state.events):
            if wanted(event):
                del state.events[i]
                return event
        if state.destroyed:
            raise DetentError("unknownWorld", f"the world {self.name!r} has been destroyed")
        raise DetentError("timeout", f"no {' or '.join(kinds) or 'event'} came within {timeout} s")

    def _lockstep(self, handler: Callable[[Turn], object], topics: Iterable[Topic] | None,
                  min_impulse: float | None, turn_timeout: float | None) -> Flow[None]:
        if not callable(handler):
            raise DetentError("invalidArgument", f"must be a function, got {handler!r}", "handler")
        fields = {"topics": topics, "min_impulse": min_impulse, "lockstep": True,
                  "turn_timeout": turn_timeout}
        earlier, self._state.handler = self._state.handler, handler  # A turn can come with the reply.
        try:
            yield from self._request("subscribe", fields)
        except DetentError:
            self._state.handler = earlier
            raise

    def _serve(self) -> Flow[None]:
        state = self._state
        yield Wait(lambda: state.failure or not (state.handler or state.in_turn))
        _raise_failure(state)

    def _step_until(self, condition: Callable[..., Any], max_ticks: int, every: int) -> Flow[Any]:
        parameters = inspect.signature(condition).parameters.values()
        arguments = [self] * any(each.default is each.empty for each in parameters)
        stepped = 0
        while True:
            self._looked_at.clear()
            if result := (yield from call(condition, *arguments)):
                return result
            if stepped >= max_ticks:
                raise ConditionNotMet((yield from self._report(stepped)))
            ticks = min(every, max_ticks - stepped)
            yield from self._request("step", {"ticks": ticks})
            stepped += ticks

    def _report(self, stepped: int) -> Flow[str]:
        """Describes the bodies that the condition looked at, or else those that can move."""
        mirror = yield from self._look()
        bodies = [body for body in map(mirror.find, self._looked_at) if body]
        bodies = bodies or sorted((body for body in mirror.bodies().values()
                                   if body.info.body and body.info.body.type != "static"),
                                  key=lambda body: (not body.name, body.asleep))
        lines = [f"the condition was not met in {stepped} ticks. At tick {mirror.tick} of {self.name!r}:"]
        if mirror.properties:
            lines.append(f"  properties {mirror.properties}")
        for body in bodies[:MAX_EXPLAINED]:
            explanation = yield from self._request("explain", {"body": body}, "explanation")
            lines += [f"  {_describe(body)}", f"    {explanation.text}"]
        if len(bodies) > MAX_EXPLAINED:
            lines.append(f"  and {len(bodies) - MAX_EXPLAINED} more")
        return "\n".join(lines)

    def _track(self, bodies: tuple[Ref, ...], ticks: int, every: int) -> Flow[Columns]:
        labels = {}
        for ref in bodies:
            body = yield from self._body(ref)
            labels[body.name or str(body.id)] = body.name or body.id
        worlds = yield from self._request("list_worlds", {}, "world_list")
        tick_rate = next((world.tick_rate for world in worlds if world.name == self.name), math.nan)
        rows, stepped = [], 0
        while True:
            try:
                mirror = yield from self._look(list(labels.values()), properties_only=not labels)
            except DetentError as error:
                if error.code != "unknownBody":
                    raise
                mirror = yield from self._look()  # One has been destroyed.
            row = {"tick": mirror.tick, "time": mirror.tick / tick_rate}
            for label, ref in labels.items():
                if found := mirror.find(ref):
                    row |= _cells(label, found)
            rows.append(row | {f"properties.{name}": value for name, value in mirror.properties.items()})
            if stepped >= ticks:
                break
            yield from self._request("step", {"ticks": min(every, ticks - stepped)})
            stepped += every
        names = dict.fromkeys(name for row in rows for name in row)
        return {name: [row.get(name, math.nan) for row in rows] for name in names}
