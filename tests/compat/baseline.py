"""The release that this tree must not break. It is read from git, so no edit here can hide a break."""

import atexit
import functools
import shutil
import subprocess
import tempfile
from pathlib import Path

RELEASE = "d441aa2"  # 0.1.0

HERE = Path(__file__).resolve().parent
SOURCE = HERE.parents[1]


def run(*command: str | Path, breaks: tuple[int, ...] = (), cwd: Path = SOURCE) -> str:
    """Returns what the command printed. `breaks` are the statuses by which it says that it found one."""
    result = subprocess.run(command, cwd=cwd, timeout=300, text=True, stdout=subprocess.PIPE,
                            stderr=subprocess.STDOUT)
    if result.returncode not in (0, *breaks):
        words = " ".join(map(str, command))
        raise AssertionError(f"{words} exited with {result.returncode}:\n{result.stdout}")
    return result.stdout


def scratch() -> Path:
    folder = tempfile.mkdtemp(prefix="detent-compat-")
    atexit.register(shutil.rmtree, folder)
    return Path(folder)


@functools.cache
def released_source() -> Path:
    folder = scratch()
    try:
        run("git", "archive", "--output", folder / "source.tar", RELEASE, "proto", "client")
    except AssertionError as error:
        raise AssertionError(f"These tests compare with the release, commit {RELEASE}, so they need a clone "
                             f"with its history. In a shallow one: git fetch --unshallow\n{error}") from None
    run("tar", "--extract", "--file", "source.tar", cwd=folder)
    return folder


def edited(folder: Path, *edits: tuple[str, str, str]) -> Path:
    """Returns a copy of the folder. Each edit is a file, a text that is in it once, and its replacement."""
    copy = Path(shutil.copytree(folder, scratch() / folder.name, symlinks=True))
    for file, old, new in edits:
        text = (copy / file).read_text()
        assert text.count(old) == 1, f"{file} has {text.count(old)} of: {old}"
        (copy / file).write_text(text.replace(old, new))
    return copy
