"""Backends that a step waits for."""

import asyncio

import pytest

from detent import Server, aio, connect
from support import GOAL, in_asyncio, refused


def send_back(world, ticks):
    def take_turn(turn):
        for event in turn.events:
            if event.sensor_entered:
                ticks.append((turn.tick, world.teleport("ball", position=(0, 0))))
    return take_turn


def test_a_handler_acts_before_the_next_tick_of_each_world(detent):
    plain = detent.create_world(GOAL, paused=True)
    [event] = plain.step_until(lambda: plain.events("sensor_entered"))
    lap = event.tick
    worlds, ticks = [detent.create_world(GOAL, paused=True) for _ in range(3)], [[], [], []]
    for world, each in zip(worlds, ticks):
        world.lockstep(send_back(world, each), topics=["sensors"])
    assert worlds[0].step(3 * lap) == detent.step_all(worlds[1:], 3 * lap)[1]
    assert ticks == [[(lap * i, lap * i + 1) for i in (1, 2, 3)]] * 3
    with refused("wrongState"):
        worlds[0].events()

    worlds[0].subscribe()
    worlds[0].step(2 * lap)
    assert len(ticks[0]) == 3 and worlds[0].events("sensor_entered")


def test_a_handler_can_play_for_a_player(detent):
    def take_turn(turn):
        ann.input(target_velocity={"velocity": (0 if ann.body("seat").position.x > 1 else 5, 0)})

    world = detent.create_world(GOAL, paused=True)
    ann = detent.player(world, "ann")
    world.lockstep(take_turn)
    world.step(40)
    assert 1 < ann.body("seat").position.x < 2 and ann.body("seat").velocity == (0, 0)


def test_what_a_handler_raises_comes_out_of_the_step(detent):
    def take_turn(turn):
        assert turn.tick != 3 or turn.repeat, "offside"

    world = detent.create_world(GOAL, paused=True)
    with refused("invalidArgument", "handler"):
        world.lockstep(None)
    world.lockstep(take_turn)
    with pytest.raises(AssertionError, match="offside"):
        world.step(10)
    world.unsubscribe()
    world.step()
    assert world.tick == 4


def test_a_backend_serves_a_running_world_until_it_ends(detent):
    ticks = []

    def take_turn(turn):
        ticks.append(turn.tick)
        if len(ticks) == 3:
            world.destroy_world()

    world = detent.create_world(GOAL)
    world.lockstep(take_turn)
    world.serve()
    assert world.destroyed and ticks == [ticks[0] + i for i in range(3)]


@in_asyncio
async def test_a_backend_that_fails_hangs_or_closes_is_told_from_another_client(detent):
    async def fail(turn):
        raise ValueError("own goal")

    async def hang(turn):
        await asyncio.Event().wait()

    world = detent.create_world(GOAL, paused=True)
    async with aio.connect(detent.address, token=detent.token()) as client:
        backend = client.world(world.name)
        await backend.lockstep(fail)
        with refused("backendFailed", match="own goal"):
            await asyncio.to_thread(world.step)
        with pytest.raises(ValueError):
            await backend.serve()
        with pytest.raises(ValueError):
            await client.step_all([backend])
        await backend.lockstep(hang, turn_timeout=0.01)
        with refused("backendTimeout"):
            await asyncio.to_thread(world.step)
    world.ping()
    stopped = world.tick
    world.step(2)
    assert world.tick == stopped + 2


def test_lockstep_goes_on_after_reconnecting(tmp_path):
    turns = []
    with Server("--data-dir", tmp_path) as server, connect(server.address) as client:
        world = client.create_world(GOAL, paused=True)
        world.lockstep(turns.append)
        world.step()
        server.stop()
        with Server("--data-dir", tmp_path, "--listen", server.address):
            world.step()
    assert [turn.tick for turn in turns] == [0, 1, 1, 2]
    assert [turn.reconnected for turn in turns] == [False, False, True, False]
