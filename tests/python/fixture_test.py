"""The pytest fixture, in test runs of its own."""

import http.client
import os
import shlex
import signal
import subprocess
import sys

import pytest

from detent import Server, connect
from support import TIMEOUT, refused

TESTS = """
import pytest

def note(detent, name):
    with open(name + ".pid", "w") as file:
        file.write(str(detent.server.process.pid))

def test_fails(detent):
    note(detent, "fails")
    world = detent.create_world("playground", name="it's", paused=True)
    world.set_target_angle("arm", angle=0.5)
    world.step(120)
    assert world.body("arm").angle == 2

@pytest.mark.detent("--scene", "arena")
def test_passes(detent):
    note(detent, "passes")
    assert detent.world("arena").bodies()

def test_loses_its_server(detent):
    detent.server.process.kill()
"""


def test_under_xdist_a_failure_keeps_a_recording_whose_command_works(pytester, monkeypatch):
    monkeypatch.setenv("DETENT_SCENE", "the developer's own setting")
    pytester.makepyfile(TESTS)
    result = pytester.runpytest_subprocess("-p", "detent.pytest_plugin", "-n", "2", "--strict-markers")
    result.assert_outcomes(passed=2, failed=1, errors=1)
    result.stdout.fnmatch_lines(["*detentd ended with status -9*", "*Detent's recordings*", "*::test_fails"])
    for name in "fails", "passes":
        with pytest.raises(ProcessLookupError):
            os.kill(int((pytester.path / f"{name}.pid").read_text()), 0)
    [line] = [line for line in result.outlines if line.startswith("    ") and " replay " in line]
    assert list(map(str, pytester.path.rglob("*.detrec"))) == [shlex.split(line)[2]]

    monkeypatch.delenv("DETENT_SCENE")
    with subprocess.Popen(f"exec {line}", shell=True, stdout=subprocess.PIPE, text=True) as replay:
        try:
            address = replay.stdout.readline().split()[2]
            page = http.client.HTTPConnection(address, timeout=TIMEOUT)
            page.request("GET", "/")
            assert b"<canvas" in page.getresponse().read()
            page.close()
            with connect(address) as client:
                world = client.world("it's")
                world.pause()
                world.step(100)
                assert world.body("arm").angle == pytest.approx(0.5, abs=1e-3)
        finally:
            replay.terminate()


def test_without_detentd_the_fixture_says_so_in_a_line(pytester, monkeypatch):
    monkeypatch.setenv("PATH", str(pytester.path))
    pytester.makepyfile("def test_nothing(detent): pass")
    result = pytester.runpytest_subprocess("-p", "detent.pytest_plugin")
    result.stdout.fnmatch_lines(["*ERROR at setup*", "detentd is not on the PATH*", "=*"], consecutive=True)


def test_a_server_ends_with_a_process_that_is_killed():
    program = "import detent, os; server = detent.Server(); os.kill(os.getpid(), 9)"
    # The server has the same standard error, so that ends only when the server does.
    result = subprocess.run([sys.executable, "-c", program], stderr=subprocess.PIPE, timeout=TIMEOUT)
    assert result.returncode == -signal.SIGKILL


def test_a_server_that_cannot_start_says_so(capfd):
    with refused("unreachable", match="not on the PATH"):
        Server(program="no-such-detentd")
    with refused("unreachable", match="did not start"):
        Server("--no-such-option")
    assert "--no-such-option" in capfd.readouterr().err
