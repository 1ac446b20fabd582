"""A client that has a server to itself, and can bring in players. The pytest fixture gives one."""

import contextlib
import secrets
from pathlib import Path

from .blocking import Client, World
from .scenes import Source
from .server import Server
from .tokens import Role, make_token

# With one worker, no request changes threads. A test is faster than any player, and a debugger can stop it.
_OPTIONS = "--record", "--workers", "1", "--max-player-rate", "1000000", "--idle-timeout", "600"
_TOKEN_TTL = 86400  # s


class Sandbox(Client):
    """A backend's client of a new server, which needs tokens and records every world."""

    def __init__(self, folder: Path, *options: str) -> None:
        """Starts the server with these options. It keeps its files in the folder."""
        self._folder, self._secret = folder, secrets.token_urlsafe(32)
        (folder / "secret").write_text(self._secret)
        self._resources = contextlib.ExitStack()
        files = "--secret-file", folder / "secret", "--data-dir", folder / "data"
        self.server = self._resources.enter_context(Server(*files, *_OPTIONS, *options))
        try:
            super().__init__(self.server.address, token=self.token(), reconnect_timeout=0)
        except BaseException:
            self._resources.close()
            raise

    def create_world(self, scene: Source, *, name: str = "", paused: bool = False,
                     empty_timeout: float | None = None, record: bool | None = None) -> World:
        """As `Client.create_world`, and subscribes to all of the world's events."""
        world = super().create_world(scene, name=name, paused=paused, empty_timeout=empty_timeout,
                                     record=record)
        world.subscribe()
        return world

    def token(self, role: Role = "backend", *, world: str | None = None, sub: str | None = None,
              seat: str | int | None = None) -> str:
        """A token for this server, as for a backend or a game that the test starts."""
        return make_token(self._secret, role, world=world, sub=sub, seat=seat, ttl=_TOKEN_TTL)

    def player(self, world: World, sub: str, *, seat: str | int | bool = True) -> World:
        """Joins with a player's token, on a new connection, and returns the world as that player has it.

        Args:
            sub: The player's name.
            seat: A seat's name or id, True for the first that is free, or False for none.
        """
        view = self._connect("player", world, sub)
        view.join(as_player=True, take_seat=seat is True, seat=None if isinstance(seat, bool) else seat)
        view.subscribe()
        return view

    def spectator(self, world: World) -> World:
        """Joins with a spectator's token, on a new connection."""
        view = self._connect("spectator", world, None)
        view.join()
        view.subscribe()
        return view

    def recordings(self) -> list[Path]:
        """The files that the worlds are recorded in. They are complete after `close`."""
        return sorted(self._folder.glob("data/recordings/*.detrec"))

    def close(self) -> None:
        """Disconnects every client, and stops the server."""
        with self._resources:
            super().close()

    def _connect(self, role: Role, world: World, sub: str | None) -> World:
        token = self.token(role, world=world.name, sub=sub)
        client = Client(self.address, token=token, reconnect_timeout=0)
        return self._resources.enter_context(client).world(world.name)
