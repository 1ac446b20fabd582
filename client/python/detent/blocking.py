"""The blocking client, for tests and scripts."""

import contextlib
import math
import socket
import ssl
import threading
import time
import weakref
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from .errors import DetentError
from .flows import DEFAULT_ADDRESS, BaseClient, BaseWorld, Columns
from .generated.blocking import ServerRequests, WorldRequests
from .generated.messages import Event, Stepped, Topic
from .mirror import BodyState
from .records import PropertyValue
from .scenes import Source
from .session import HEARTBEAT, Flow, Token, Turn, Wait, WorldState
from .values import Ref

__tracebackhide__ = True  # pytest then shows the line of the test, and not those of this package.

T = TypeVar("T")
Self = TypeVar("Self", bound="Client")

_CHUNK = 1 << 16  # bytes
_MAX_BACKLOG = 64  # chunks that are read before a request is sent
_JUST_HEARD = 0.001  # s, within which that is not worth its time


class _Link:
    """A socket, with a thread that sends heartbeats while the program is busy elsewhere."""

    def __init__(self, connection: socket.socket) -> None:
        self._socket = connection
        self._lock = threading.Lock()  # TLS cannot read and write at once.
        self._closed = threading.Event()

    def keep_alive(self, interval: float) -> None:
        def beat() -> None:
            while not self._closed.wait(interval):
                self.send(HEARTBEAT, interval)

        threading.Thread(target=beat, name="detent heartbeat", daemon=True).start()

    def send(self, data: bytes, timeout: float) -> None:
        """A failure is left for `receive` to find, as the server may have said why."""
        with self._lock, contextlib.suppress(OSError):
            self._socket.settimeout(timeout)
            try:
                self._socket.sendall(data)
            except TimeoutError:
                self._socket.shutdown(socket.SHUT_RDWR)  # Part of a frame has gone.

    def receive(self, timeout: float) -> bytes | None:
        """Returns None if nothing came in time, and no bytes at the end. Raises OSError."""
        with self._lock:
            self._socket.settimeout(timeout)
            try:
                return self._socket.recv(_CHUNK)
            except (TimeoutError, BlockingIOError, ssl.SSLWantReadError):
                return None

    def close(self) -> None:
        self._closed.set()
        with self._lock:
            self._socket.close()


class Client(BaseClient, ServerRequests):
    """A connection to a server, for one thread. Use it in a `with` statement, or call `close`."""

    def __init__(self, address: str = DEFAULT_ADDRESS, *, token: Token = None,
                 tls: bool | ssl.SSLContext = False, timeout: float = 10,
                 reconnect_timeout: float = 60) -> None:
        """Connects, or raises DetentError.

        Args:
            token: A token, or a function that gives a fresh one for each connection.
            tls: True to trust the system's authorities, or a context from `ssl.create_default_context`.
            timeout: Seconds to wait for a connection, and for its welcome.
            reconnect_timeout: Seconds to keep trying after the connection is lost. With 0 it does not try.
        """
        super().__init__(address, token, tls, timeout, reconnect_timeout)
        self._link: _Link | None = None
        self._heard = 0.0
        self._in_turn = False
        self._open()

    def world(self, name: str) -> "World":
        """A world that exists already. This sends nothing."""
        return World(self, self._session.world(name))

    def create_world(self, scene: Source, *, name: str = "", paused: bool = False,
                     empty_timeout: float | None = None, record: bool | None = None) -> "World":
        """Creates a world, without joining it.

        Args:
            scene: A dict, a built-in scene's name, a scene's or a checkpoint's path, or `save_world`'s bytes.
            name: Default: the server picks one.
            paused: Start paused, so that only `step` moves it.
            empty_timeout: Destroy it once it has had no players for this many seconds.
            record: Default: as the server's --record says.
        """
        flow = self._create_world(scene, name, paused=paused, empty_timeout=empty_timeout, record=record)
        return World(self, self._run(flow))

    def step_all(self, worlds: Iterable["World | str"], ticks: int = 1) -> list[Stepped]:
        """Steps paused worlds side by side, in one round trip. If one fails, the rest still step."""
        return self._run(self._step_all(worlds, ticks))

    def close(self) -> None:
        """Leaves the world that it has joined, and disconnects."""
        try:
            self._run(self._session.part())
        finally:
            self._drop(DetentError("closed", "the client has been closed"))

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _ask(self, name: str, given: dict[str, Any], result: str = "") -> Any:
        return self._run(self._request(name, given, result))

    def _open(self) -> None:
        try:
            connection = socket.create_connection((self._host, self._port), self._timeout)
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            if self._tls:
                connection = self._tls.wrap_socket(connection, server_hostname=self._host)
        except OSError as error:
            raise self._unreachable(error) from error
        link = self._link = _Link(connection)
        self._close_link = weakref.finalize(self, link.close)
        self._heard = time.monotonic()
        try:
            self._run(self._session.greet())
        except BaseException:
            self._drop(DetentError("disconnected", "the server did not say welcome"))
            raise
        link.keep_alive(self._session.patience / 3)

    def _reconnect(self) -> None:
        why = DetentError("disconnected", "the connection was lost")
        for delay in self._session.retry_delays():
            time.sleep(delay)
            try:
                return self._open()
            except DetentError as error:
                why = error
        self._session.failure = self._session.failure or why

    def _drop(self, why: DetentError | None = None) -> None:
        if why:
            self._session.lose(why)
        self._link = None
        self._close_link()

    def _flush(self) -> None:
        output = self._session.output
        if output and self._link:
            data = bytes(output)
            output.clear()
            self._link.send(data, self._session.patience)

    def _receive(self, timeout: float) -> bool:
        """Returns whether anything came."""
        session = self._session
        if not self._link:
            return False
        try:
            data = self._link.receive(max(0, min(timeout, self._heard + session.patience - time.monotonic())))
        except OSError as error:
            self._drop(DetentError("disconnected", f"the connection to {self.address} broke: {error}"))
            return False
        if data:
            self._heard = time.monotonic()
            session.receive(data)
            if not session.connected:
                self._drop()
        elif data is not None:
            self._drop(DetentError("disconnected", f"{self.address} closed the connection"))
        elif time.monotonic() >= self._heard + session.patience:
            self._drop(DetentError("disconnected", f"{self.address} was silent for {session.patience:g} s"))
        return bool(data)

    def _wait(self, wait: Wait) -> None:
        session = self._session
        deadline = math.inf if wait.timeout is None else time.monotonic() + wait.timeout
        while not wait.ready() and time.monotonic() < deadline:
            self._flush()
            if session.failure:
                raise DetentError(*session.failure.args)
            if not self._link:
                self._reconnect()
            elif session.turns and session.ready and not self._in_turn:
                self._in_turn = True
                try:
                    self._run(session.take_turn(*session.turns.popleft()))
                finally:
                    self._in_turn = False
            else:
                self._receive(deadline - time.monotonic())

    def _run(self, flow: Flow[T]) -> T:
        # If the connection has ended meanwhile, a request is better sent on the next one than lost.
        if time.monotonic() - self._heard > _JUST_HEARD and not self._in_turn:
            for _ in range(_MAX_BACKLOG):
                if not (self._session.ready and self._receive(0)):
                    break
        try:
            while True:
                try:
                    wait = next(flow)
                except StopIteration as end:
                    result: T = end.value
                    return result
                if not isinstance(wait, Wait):
                    raise TypeError("the blocking client cannot run an async function: use detent.aio")
                self._wait(wait)
        finally:
            flow.close()
            self._flush()


connect = Client


class World(BaseWorld, WorldRequests):
    """One client's handle on a world. It has a method for each request."""

    def __init__(self, client: Client, state: WorldState) -> None:
        super().__init__(client._session, state)
        self.client = client

    def body(self, body: Ref) -> BodyState:
        """A body as it is now. A client that has joined gets what its latest snapshot shows."""
        return self.client._run(self._body(body))

    def bodies(self) -> dict[str | int, BodyState]:
        """All that `body` can find, by name, or by id if they have none."""
        return self.client._run(self._bodies())

    def properties(self) -> dict[str, PropertyValue]:
        """The world's own properties, as they are now."""
        return self.client._run(self._properties())

    def events(self, *kinds: str) -> list[Event]:
        """Takes the events so far, oldest first: all, or those of some kinds, such as "sensor_entered"."""
        return self.client._run(self._events(kinds))

    def next_event(self, *kinds: str, timeout: float | None = None) -> Event:
        """Takes the oldest such event, and waits for one if need be."""
        return self.client._run(self._next_event(kinds, timeout))

    def step_until(self, condition: Callable[[], T] | Callable[["World"], T], max_ticks: int = 600, *,
                   every: int = 1) -> T:
        """Steps `every` ticks at a time until the condition gives something true, and returns that.

        After `max_ticks` it raises ConditionNotMet, with the last state and what `explain` says.
        """
        result: T = self.client._run(self._step_until(condition, max_ticks, every))
        return result

    def track(self, *bodies: Ref, ticks: int, every: int = 1) -> Columns:
        """Steps the world, and returns a row for the start and for each `every` ticks, as columns.

        They are "tick", "time", and for each body "NAME.x", "NAME.y", "NAME.angle", "NAME.velocity_x",
        "NAME.velocity_y", "NAME.angular_velocity" and "NAME.properties.KEY". The world has "properties.KEY".
        What is missing at a tick is NaN.
        """
        return self.client._run(self._track(bodies, ticks, every))

    def lockstep(self, handler: Callable[[Turn], object], *, topics: Iterable[Topic] | None = None,
                 min_impulse: float | None = None, turn_timeout: float | None = None) -> None:
        """Subscribes, and calls the handler after each tick. A `step` waits for it to return.

        The handler runs while this client waits, as in `step` or `serve`, and they raise what it raises.
        The other arguments are those of `subscribe`.
        """
        self.client._run(self._lockstep(handler, topics, min_impulse, turn_timeout))

    def serve(self) -> None:
        """Runs the handlers until this world is destroyed, or its `lockstep` ends."""
        self.client._run(self._serve())

    def _ask(self, name: str, given: dict[str, Any], result: str = "") -> Any:
        return self.client._run(self._request(name, given, result))
