"""The fixture `detent`. pytest finds it when the package is installed."""

import shlex
import shutil
from collections.abc import Generator, Iterator
from typing import Any

import pytest

from .errors import DetentError
from .testing import Sandbox

_FAILED = pytest.StashKey[bool]()
_REPLAY = "detent_replay"  # a property of the test's report, so that it reaches xdist and JUnit XML
_MAX_SHOWN = 5  # recordings of one test


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "detent(*options): more options for the fixture's server")


@pytest.fixture(name="detent")
def sandbox(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Sandbox]:
    """A client of a new `detentd`. If the test fails, the recordings of its worlds are kept."""
    test = request.node
    markers = reversed(list(test.iter_markers("detent")))
    folder = tmp_path_factory.mktemp("detent")
    try:
        client = Sandbox(folder, *(str(option) for marker in markers for option in marker.args))
    except DetentError as error:
        raise pytest.fail.Exception(str(error), pytrace=False) from None
    with client:
        yield client
    status = client.server.process.returncode
    if status == 0 and not test.stash.get(_FAILED, False):
        shutil.rmtree(folder)
        return
    for recording in client.recordings():
        command = client.server.program, "replay", str(recording), "--listen", "127.0.0.1:0"
        test.user_properties.append((_REPLAY, shlex.join(command)))
    if status != 0:
        pytest.fail(f"detentd ended with status {status}", pytrace=False)


@pytest.hookimpl(hookwrapper=True)  # type: ignore[misc]
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, Any, None]:
    outcome = yield
    if outcome.get_result().failed:
        item.stash[_FAILED] = True


def pytest_terminal_summary(terminalreporter: Any) -> None:
    reports = [report for group in terminalreporter.stats.values() for report in group
               if getattr(report, "when", None) == "teardown"]
    replays = {report.nodeid: commands for report in reports
               if (commands := [value for name, value in report.user_properties if name == _REPLAY])}
    if replays:
        terminalreporter.section("Detent's recordings")
        terminalreporter.line("To watch a failed test, run its command and open the address that it prints.")
    for test, commands in sorted(replays.items()):
        terminalreporter.line(test)
        for command in commands[:_MAX_SHOWN]:
            terminalreporter.line(f"    {command}")
        if len(commands) > _MAX_SHOWN:
            terminalreporter.line(f"    and {len(commands) - _MAX_SHOWN} more in the same folder")
