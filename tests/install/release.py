"""Detent as a user gets it: cloned, built once, and both installed and packaged."""

import atexit
import contextlib
import functools
import os
import select
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
TIMEOUT = 60  # s
BUILD_TIMEOUT = 900  # s


@dataclass(frozen=True)
class Release:
    build_log: str
    prefix: Path  # where `cmake --install` put it
    deb: Path
    root: Path  # the package, unpacked
    archives: Path  # the build's static libraries, in their folders


def environment(**more: str) -> dict[str, str]:
    """This process's, less any settings of a Detent or a repository that the developer is using."""
    return {key: value for key, value in os.environ.items() if not key.startswith(("DETENT_", "GIT_"))} | more


def run(*command: str | Path, cwd: Path = Path("/"), timeout: int = TIMEOUT, **variables: str) -> str:
    """Returns all that the command printed, and fails unless its status is 0."""
    result = subprocess.run(command, cwd=cwd, env=environment(**variables), timeout=timeout, text=True,
                            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if result.returncode != 0:
        words = " ".join(map(str, command))
        raise AssertionError(f"{words} exited with {result.returncode}:\n{result.stdout}")
    return result.stdout


def scratch() -> Path:
    folder = tempfile.mkdtemp(prefix="detent-install-")
    atexit.register(shutil.rmtree, folder)
    return Path(folder)


def clone(folder: Path) -> Path:
    """Clones a commit of the working tree, so that changes are tested before they are committed."""
    origin = folder / "origin.git"
    git = ("git", f"--git-dir={origin}", f"--work-tree={SOURCE}")
    run("git", "init", "--bare", origin)
    run(*git, "add", "--all", cwd=SOURCE)
    run(*git, "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--message=Test",
        GIT_CONFIG_GLOBAL=os.devnull)
    run("git", "clone", origin.as_uri(), folder / "detent")
    return folder / "detent"


@functools.cache
def release() -> Release:
    folder = scratch()
    checkout = clone(folder)
    # Debugging information slows the build, and the package is stripped of it.
    log = run("./dev", "package", cwd=checkout, timeout=BUILD_TIMEOUT, CFLAGS="-gtoggle", CXXFLAGS="-gtoggle")
    run("cmake", "--install", checkout / "build", "--prefix", folder / "prefix")
    [built] = checkout.glob("build/package/*.deb")
    deb = built.rename(folder / built.name)
    run("dpkg-deb", "--extract", deb, folder / "root")
    for archive in list(checkout.glob("build/**/*.a")):
        os.renames(archive, folder / "archives" / archive.relative_to(checkout / "build"))
    shutil.rmtree(checkout)  # Nothing that is installed may need it.
    return Release(log, folder / "prefix", deb, folder / "root", folder / "archives")


@contextlib.contextmanager
def server(prefix: Path, *arguments: str, **variables: str) -> Iterator[str]:
    """Runs the installed detentd, and gives its address. It must end cleanly on SIGTERM."""
    with subprocess.Popen([prefix / "bin/detentd", "--listen", "127.0.0.1:0", *arguments], cwd="/", text=True,
                          env=environment(**variables), stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE) as process:
        try:
            assert process.stdout and select.select([process.stdout], [], [], TIMEOUT)[0], "detentd is silent"
            line = process.stdout.readline()
            assert line.startswith("listening on "), process.communicate(timeout=TIMEOUT)[1]
            yield line.split()[-1]
            process.terminate()
            log = process.communicate(timeout=TIMEOUT)[1]
            assert process.returncode == 0, log
        finally:
            process.kill()
