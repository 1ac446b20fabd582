"""Stepping, tracking, events and players."""

import math

import pandas
import pytest

from detent import ConditionNotMet, session
from support import ARM, BALL, GOAL, LIMITS, refused

SOLDIER = {"seat": True, "visibility": "lineOfSight", "limits": LIMITS, "shapes": BALL}
HIDING = {"bodies": [
    SOLDIER | {"name": "red", "team": 1},
    SOLDIER | {"name": "blue", "team": 2, "position": (10, 0)},
    {"name": "wall", "type": "static", "position": (5, 0),
     "shapes": [{"box": {"width": 1, "height": 9}, "opaque": True}]}]}


def test_step_until_stops_at_the_first_tick_and_returns_what_the_condition_gave(detent):
    world = detent.create_world(GOAL, paused=True)
    [event] = world.step_until(lambda: world.events("sensor_entered"))
    assert (event.kind, event.tick) == ("sensor_entered", world.tick)
    assert event.sensor_entered.body == 1 and event.contact is None
    assert world.step_until(lambda same: same.body("ball").position.x > 3.05, max_ticks=30)
    assert world.tick == 31
    assert world.step_until(lambda: world.tick > 40, every=7) and world.tick == 45


def test_step_until_fails_with_the_state_and_the_explanation_of_what_it_looked_at(detent):
    world = detent.create_world(HIDING, paused=True)
    world.set_target_position("red", position=(8, 0), max_speed=5)
    with pytest.raises(ConditionNotMet) as caught:
        world.step_until(lambda: world.body("red").position.x > 7, max_ticks=125, every=10)
    text = str(caught.value)
    assert "in 125 ticks" in text and "'red': position (3.99" in text and "blue" not in text
    assert world.explain("red").text in text and "wall" in text
    with pytest.raises(ConditionNotMet, match="(?s)'red'.*'blue'"):
        world.step_until(lambda: False, max_ticks=0)


def test_track_gives_columns_that_pandas_takes(detent):
    world = detent.create_world(GOAL | {"tick_rate": 30}, paused=True)
    shot = world.spawn(position=(0, -9), shapes=BALL, lifetime=5, properties={"damage": 3})
    world.set_properties(values={"score": 1}, at_tick=7)
    run = pandas.DataFrame(world.track("ball", shot, ticks=10, every=3))
    assert list(run["tick"]) == [0, 3, 6, 9, 10] and world.tick == 10
    assert list(run["ball.x"]) == pytest.approx(list(6 * run["time"]))
    assert list(run["4.properties.damage"]) == pytest.approx([3, 3] + [math.nan] * 3, nan_ok=True)
    assert list(run["properties.score"].isna()) == [True, True, True, False, False]
    with refused("unknownBody"):
        world.track("bal", ticks=1)


def test_events_are_taken_by_kind_and_the_rest_stay(detent):
    world = detent.create_world(GOAL, paused=True)
    world.set_target_angle("seat", angle=0.1)
    world.step(60)
    assert [event.reached.target for event in world.events("reached")] == ["angular"]
    assert world.next_event("sensorExited").sensor_exited.sensor == 2
    assert [event.kind for event in world.events()] == ["sensor_entered"]
    with refused("timeout"):
        world.next_event(timeout=0)
    world.destroy_world()
    assert world.destroyed and len(world.events("world_destroyed")) == 1
    with refused("unknownWorld"):
        world.next_event("contact")


def test_events_are_never_lost_in_silence(detent, monkeypatch):
    monkeypatch.setattr(session, "MAX_EVENTS", 1)
    world = detent.create_world(GOAL, paused=True)
    world.step(60)
    with refused("limitExceeded"):
        world.events()
    assert [event.kind for event in world.events()] == ["sensor_exited"]


@pytest.mark.detent("--workers", "2")
def test_each_player_sees_its_own_part_of_the_world(detent):
    world = detent.create_world(HIDING, paused=True)
    ann, bob = detent.player(world, "ann"), detent.player(world, "bob", seat="blue")
    spectator = detent.spectator(world)
    world.set_properties("blue", values={"ammo": 12}, audience="owner")
    assert (ann.client.welcome.role, ann.player.subject, bob.player.seat) == ("player", "ann", 2)
    assert (list(ann.bodies()), list(bob.bodies())) == (["red", "wall"], ["blue", "wall"])
    assert list(spectator.bodies()) == ["red", "blue", "wall"]
    with refused("unknownBody"):
        ann.body("blue")
    with refused("permissionDenied"):
        ann.teleport("red", position=(9, 0))

    ann.input(target_velocity={"velocity": (0, 6)})
    world.step_until(lambda: "blue" in ann.bodies())
    assert ann.body("red").position == world.body("red").position
    assert (ann.body("blue").properties, bob.body("blue").properties) == ({}, {"ammo": 12})
    world.teleport("red", position=(0, 0), velocity=(0, 0))
    world.step(10)
    assert "blue" not in ann.bodies()


def test_players_and_the_backend_exchange_buttons_messages_and_bodies(detent):
    world = detent.create_world(GOAL, paused=True)
    ann = detent.player(world, "ann", seat=False)
    with refused("noSeat"):
        ann.input(buttons=1)
    world.give_body("seat", player=ann.player.id)
    ann.input(buttons=4)
    ann.tell_backend(b"hello")
    world.tell_player(ann.player.id, data=b"welcome")
    pressed, message = world.events("button_pressed", "message")
    assert (pressed.button_pressed.button, message.message.data, ann.player.seat) == (2, b"hello", 3)
    assert [event.message.data for event in ann.events("message")] == [b"welcome"]
    ann.client.close()
    assert not world.list_players()


def test_a_mirror_agrees_with_the_server(detent):
    for scene in "hills", "platformer":
        world = detent.create_world(scene, paused=True)
        view = detent.spectator(world)
        world.step(40)
        seat = next(body for body in world.bodies().values() if body.vehicle or body.character)
        world.update_body(seat, friction=0.9)
        world.destroy_body(world.spawn(position=(0, 50), type="static"))
        assert view.bodies() == world.bodies() and view.properties() == world.properties()
        if seat.vehicle:
            view.subscribe_telemetry(seat)
            assert view.body(seat).telemetry.body == seat.id


@pytest.mark.detent("--workers", "2")
def test_many_worlds_step_in_one_call(detent):
    worlds = [detent.create_world(GOAL, paused=True, record=False) for _ in range(4)]
    alone = worlds.pop().step(20)
    assert detent.step_all(worlds, 20) == [alone] * 3 and [world.tick for world in worlds] == [20] * 3
    with refused("wrongState", match="in the world 'running'"):
        detent.step_all([detent.create_world(ARM, name="running"), *worlds])
    assert [world.tick for world in worlds] == [21] * 3
