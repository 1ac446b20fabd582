"""The football example's Python backend."""

import contextlib
import os
import subprocess
import sys
from pathlib import Path

import pytest

import referee
from detent import DetentError, aio
from support import TIMEOUT, in_asyncio

PITCH = Path(referee.__file__).with_name("pitch.json")
NAMES = "ann", "bob", "cat", "dan"


@pytest.fixture
def busy_machine():
    """Spins on two processors, for as long as this process lives."""
    spin = f"import os\nwhile os.getppid() == {os.getpid()}: pass"
    with contextlib.ExitStack() as stack:
        for _ in range(2):
            stack.callback(stack.enter_context(subprocess.Popen([sys.executable, "-c", spin])).kill)
        yield


def news_of(player):
    return tuple((event.tick, event.message.data.decode()) for event in player.events("message"))


async def play(detent, backend, stepper, players):
    """Returns all that happened. The backend and the stepper have a connection each, as programs would."""
    world = detent.create_world(PITCH, name="match", paused=True, record=False)
    for player in players:
        player.join(take_seat=True)
    await referee.referee(backend.world("match"))
    # The ball rolls on from wherever the referee has put it, so a late kick-off would change the match.
    world.set_target_velocity("ball", velocity=(40, 0), max_acceleration=300, axes="x")
    for i, player in enumerate(players):
        player.input(target_velocity={"velocity": (i - 1.5, 6 if i < 2 else -6)})
    hashes = []
    with pytest.raises(DetentError) as end:
        for _ in range(20):
            hashes.append((await stepper.world("match").step(8)).state_hash)
    assert end.value.code == "unknownWorld"
    await backend.world("match").serve()
    return tuple(hashes), news_of(players[0])


@in_asyncio
async def test_a_match_is_the_same_100_times_on_a_busy_machine(detent, busy_machine):
    async with aio.connect(detent.address, token=detent.token()) as backend, \
            aio.connect(detent.address, token=detent.token()) as stepper:
        lobby = detent.create_world(PITCH, name="match")
        players = [detent.player(lobby, name) for name in NAMES]
        lobby.destroy_world()
        matches = {await play(detent, backend, stepper, players) for _ in range(100)}
    [(hashes, news)] = matches
    assert len(set(hashes)) == len(hashes) > 5
    assert [text for _, text in news] == ["kick-off: red 0, blue 0", "goal: red 1, blue 0",
                                          "goal: red 2, blue 0", "red wins: red 3, blue 0"]


def test_as_a_program_it_runs_a_live_match_and_abandons_it_when_a_player_leaves(detent):
    world = detent.create_world(PITCH)
    with subprocess.Popen([sys.executable, referee.__file__, detent.address, world.name],
                          env=os.environ | {"DETENT_TOKEN": detent.token()}) as program:
        try:
            ann, bob, _, _ = [detent.player(world, name) for name in NAMES]
            assert ann.next_event("message", timeout=TIMEOUT).message.data == b"kick-off: red 0, blue 0"
            world.teleport("ball", position=(-11.4, 0))
            assert ann.next_event("message", timeout=TIMEOUT).message.data == b"goal: red 0, blue 1"
            bob.leave()
            assert ann.next_event("message", timeout=TIMEOUT).message.data == b"abandoned: red 0, blue 1"
            assert program.wait(TIMEOUT) == 0
        finally:
            program.kill()


def test_it_has_under_60_lines():
    assert len(Path(referee.__file__).read_text().splitlines()) < 60
