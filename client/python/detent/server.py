"""A server that a test starts and stops."""

import contextlib
import os
import selectors
import shutil
import subprocess

from .errors import DetentError

_TIMEOUT = 60  # s, to start and to stop


class Server:
    """A `detentd` on a free port of this machine. It ends with this process, even if that is killed."""

    def __init__(self, *options: str | os.PathLike[str], program: str = "detentd") -> None:
        """Starts it with these options, and no DETENT_ variable. Its log goes to standard error."""
        found = shutil.which(program)
        if not found:
            raise DetentError("unreachable", f"{program} is not on the PATH: install it, or add build/bin")
        self.program = os.path.abspath(found)
        listen = [] if "--listen" in options else ["--listen", "127.0.0.1:0"]
        environment = {name: value for name, value in os.environ.items() if not name.startswith("DETENT_")}
        self.process = subprocess.Popen([self.program, *listen, *options], env=environment,
                                        stdin=subprocess.DEVNULL, stdout=subprocess.PIPE)
        # This reads until its pipe closes, which the system sees to however this process ends.
        self._guard = subprocess.Popen(["/bin/sh", "-c", f"read _; kill -KILL {self.process.pid}"],
                                       stdin=subprocess.PIPE, stdout=subprocess.DEVNULL,
                                       stderr=subprocess.DEVNULL, start_new_session=True)
        try:
            self.address = self._read_address()
        except BaseException:
            self.stop()
            raise

    def stop(self) -> int:
        """Lets it save its worlds and finish its recordings, and returns its exit status."""
        with self._guard:
            self._guard.kill()
        with self.process:
            try:
                self.process.terminate()
                with contextlib.suppress(subprocess.TimeoutExpired):
                    self.process.wait(_TIMEOUT)
            finally:
                self.process.kill()
        return self.process.returncode

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def _read_address(self) -> str:
        assert self.process.stdout
        with selectors.DefaultSelector() as selector:
            selector.register(self.process.stdout, selectors.EVENT_READ)
            line = self.process.stdout.readline().decode() if selector.select(_TIMEOUT) else ""
        if not line.startswith("listening on "):
            raise DetentError("unreachable", f"{self.program} did not start; its standard error says why")
        return line.split()[2]
