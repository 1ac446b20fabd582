"""The asyncio client, for backends. It has the methods of the blocking one, and any task may call them."""

import asyncio
import logging
import ssl
import weakref
from collections.abc import Callable, Coroutine, Generator, Iterable
from typing import Any, TypeVar

from .errors import DetentError
from .flows import DEFAULT_ADDRESS, BaseClient, BaseWorld, Columns
from .generated.aio import ServerRequests, WorldRequests
from .generated.messages import Event, Stepped, Topic
from .mirror import BodyState
from .records import PropertyValue
from .scenes import Source
from .session import Flow, Token, Turn, Wait, WorldState
from .values import Ref

__tracebackhide__ = True

T = TypeVar("T")


class _Link(asyncio.Protocol):
    """One connection. It tells its client what comes, and when the server has gone or fallen silent."""

    def __init__(self, client: "Client") -> None:
        self._client = client
        self._loop = asyncio.get_running_loop()
        self._heard = self._loop.time()
        self._timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport: Any = transport

    def data_received(self, data: bytes) -> None:
        if self._client._link is self:
            self._heard = self._loop.time()
            self._client._session.receive(data)
            self._client._settle()

    def connection_lost(self, error: Exception | None) -> None:
        fate = f"broke: {error}" if error else "was closed"
        self._lose(f"the connection to {self._client.address} {fate}")

    def watch(self) -> None:
        patience = self._client._session.patience
        if self._timer:
            self._timer.cancel()
        if self._loop.time() >= self._heard + patience:
            self._lose(f"{self._client.address} was silent for {patience:g} s")
        else:
            self._timer = self._loop.call_at(self._heard + patience, self.watch)

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()
        self.transport.abort()

    def _lose(self, message: str) -> None:
        if self._client._link is self:
            self._client._session.lose(DetentError("disconnected", message))
            self._client._settle()


class Client(BaseClient, ServerRequests):
    """A connection to a server. Use it in `async with`, or await it and later call `close`."""

    def __init__(self, address: str = DEFAULT_ADDRESS, *, token: Token = None,
                 tls: bool | ssl.SSLContext = False, timeout: float = 10,
                 reconnect_timeout: float = 60) -> None:
        """The arguments are those of `detent.connect`."""
        super().__init__(address, token, tls, timeout, reconnect_timeout)
        self._link: _Link | None = None
        self._started = self._opening = False
        self._waiting: dict[asyncio.Future[None], Wait] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._turn_locks: weakref.WeakValueDictionary[str, asyncio.Lock] = weakref.WeakValueDictionary()

    def world(self, name: str) -> "World":
        """A world that exists already. This sends nothing."""
        return World(self, self._session.world(name))

    async def create_world(self, scene: Source, *, name: str = "", paused: bool = False,
                           empty_timeout: float | None = None, record: bool | None = None) -> "World":
        """As `detent.Client.create_world`."""
        flow = self._create_world(scene, name, paused=paused, empty_timeout=empty_timeout, record=record)
        return World(self, await self._run(flow))

    async def step_all(self, worlds: Iterable["World | str"], ticks: int = 1) -> list[Stepped]:
        """As `detent.Client.step_all`."""
        return await self._run(self._step_all(worlds, ticks))

    async def close(self) -> None:
        """Leaves the world that it has joined, disconnects, and cancels the handlers that are running."""
        try:
            await self._run(self._session.part())
        finally:
            self._session.lose(DetentError("closed", "the client has been closed"))
            self._settle()
            others = self._tasks - {asyncio.current_task()}
            for task in others:
                task.cancel()
            await asyncio.gather(*others, return_exceptions=True)

    async def __aenter__(self) -> "Client":
        if not self._started:
            await self._open()
            self._started = True
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    def __await__(self) -> Generator[Any, None, "Client"]:
        return self.__aenter__().__await__()

    async def _ask(self, name: str, given: dict[str, Any], result: str = "") -> Any:
        return await self._run(self._request(name, given, result))

    async def _open(self) -> None:
        connecting = asyncio.get_running_loop().create_connection(lambda: _Link(self), self._host, self._port,
                                                                  ssl=self._tls)
        try:
            _, link = await asyncio.wait_for(connecting, self._timeout)
        except (OSError, asyncio.TimeoutError) as error:
            raise self._unreachable(error) from error
        self._link = link
        try:
            link.watch()
            await self._run(self._session.greet())
            link.watch()
        except BaseException:
            self._session.lose(DetentError("disconnected", "the server did not say welcome"))
            self._settle()
            raise

    async def _reconnect(self) -> None:
        why = DetentError("disconnected", "the connection was lost")
        try:
            for delay in self._session.retry_delays():
                await asyncio.sleep(delay)
                try:
                    return await self._open()
                except DetentError as error:
                    why = error
                except Exception as error:  # from the function that gives tokens
                    why = DetentError("unreachable", f"cannot connect again: {error!r}")
            self._session.failure = self._session.failure or why
        finally:
            self._opening = False
            self._settle()

    async def _take_turn(self, world: WorldState, turn: Turn) -> None:
        async with self._turn_locks.setdefault(world.name, asyncio.Lock()):
            try:
                await self._run(self._session.take_turn(world, turn))
            except Exception as error:
                logging.getLogger("detent").exception("the handler of the world %r failed", world.name)
                world.failure = error
            self._settle()

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def _flush(self) -> None:
        if self._session.output and self._link:
            self._link.transport.write(bytes(self._session.output))
            self._session.output.clear()

    def _settle(self) -> None:
        """Does what a change in the session calls for."""
        session = self._session
        if self._link and not session.connected:
            link, self._link = self._link, None
            link.close()
        if self._started and not (self._link or self._opening or session.failure):
            self._opening = True
            self._start(self._reconnect())
        self._flush()
        while session.turns and not session.failure:
            self._start(self._take_turn(*session.turns.popleft()))
        for future, wait in self._waiting.items():
            if not future.done() and (session.failure or wait.ready()):
                future.set_result(None)

    async def _wait(self, wait: Wait) -> None:
        if not (self._started or self._link):
            raise DetentError("disconnected", "not connected: await the client, or use it in `async with`")
        loop = asyncio.get_running_loop()
        deadline = None if wait.timeout is None else loop.time() + wait.timeout
        self._flush()
        while not wait.ready() and (deadline is None or loop.time() < deadline):
            if self._session.failure:
                raise DetentError(*self._session.failure.args)
            future = loop.create_future()
            self._waiting[future] = wait
            try:
                await (future if deadline is None else asyncio.wait([future], timeout=deadline - loop.time()))
            finally:
                del self._waiting[future]

    async def _run(self, flow: Flow[T]) -> T:
        resume: Callable[[Any], Any] = flow.send
        value: Any = None
        try:
            while True:
                try:
                    awaited = resume(value)
                except StopIteration as end:
                    result: T = end.value
                    return result
                try:
                    value = await (self._wait(awaited) if isinstance(awaited, Wait) else awaited)
                    resume = flow.send
                except BaseException as error:
                    resume, value = flow.throw, error
        finally:
            self._flush()


connect = Client


class World(BaseWorld, WorldRequests):
    """One client's handle on a world. It has a method for each request."""

    def __init__(self, client: Client, state: WorldState) -> None:
        super().__init__(client._session, state)
        self.client = client

    async def body(self, body: Ref) -> BodyState:
        """As `detent.World.body`."""
        return await self.client._run(self._body(body))

    async def bodies(self) -> dict[str | int, BodyState]:
        """As `detent.World.bodies`."""
        return await self.client._run(self._bodies())

    async def properties(self) -> dict[str, PropertyValue]:
        """As `detent.World.properties`."""
        return await self.client._run(self._properties())

    async def events(self, *kinds: str) -> list[Event]:
        """As `detent.World.events`."""
        return await self.client._run(self._events(kinds))

    async def next_event(self, *kinds: str, timeout: float | None = None) -> Event:
        """As `detent.World.next_event`."""
        return await self.client._run(self._next_event(kinds, timeout))

    async def step_until(self, condition: Callable[[], Any] | Callable[["World"], Any],
                         max_ticks: int = 600, *, every: int = 1) -> Any:
        """As `detent.World.step_until`. The condition may be async."""
        return await self.client._run(self._step_until(condition, max_ticks, every))

    async def track(self, *bodies: Ref, ticks: int, every: int = 1) -> Columns:
        """As `detent.World.track`."""
        return await self.client._run(self._track(bodies, ticks, every))

    async def lockstep(self, handler: Callable[[Turn], object], *, topics: Iterable[Topic] | None = None,
                       min_impulse: float | None = None, turn_timeout: float | None = None) -> None:
        """Subscribes, and calls the handler after each tick. A `step` waits for it to return.

        The handler may be async, and runs in the background, for one turn of the world at a time.
        What it raises is logged, and raised by `serve` or by this client's `step`.
        The other arguments are those of `subscribe`.
        """
        await self.client._run(self._lockstep(handler, topics, min_impulse, turn_timeout))

    async def serve(self) -> None:
        """Waits until this world is destroyed, or its `lockstep` ends or fails."""
        await self.client._run(self._serve())

    async def _ask(self, name: str, given: dict[str, Any], result: str = "") -> Any:
        return await self.client._run(self._request(name, given, result))
