"""How values are written and read, and how mistakes are told."""

import json
import math
import pickle

import numpy
import pytest

from detent import DetentError, Vec2
from support import ARM, BALL, GOAL, SOURCE, refused


def test_vectors_references_keys_and_enums_have_their_short_forms(detent):
    world = detent.create_world("empty", paused=True)
    first = world.spawn("a", position=(1, 2), velocity={"x": 3}, visibility="lineOfSight",
                        team=numpy.int64(2),
                        shapes=[{"circle": {"radius": numpy.float32(0.5)}, "one_way": False, "opaque": True}])
    world.spawn("b", position=numpy.array([4.0, 5.0]), type="BODY_TYPE_KINEMATIC", visibility="line_of_sight",
                limits={"maxSpeed": 2})
    a, b = world.body(first), world.body("b")
    assert (a.name, a.position, a.velocity, b.position) == ("a", Vec2(1, 2), (3, 0), (4, 5))
    assert (a.info.body.team, b.info.body.team, b.info.body.type) == (2, None, "kinematic")
    assert a.info.body.visibility == b.info.body.visibility == "lineOfSight"
    assert b.info.body.limits.max_speed == 2 and a.info.body.limits is None

    world.teleport(a, position=b.position)
    assert world.body(a).position == (4, 5) and a.position == (1, 2)
    copy = world.spawn(shapes=a.info.body.shapes, position=(9, 9))
    assert world.bodies()[copy].info.body.shapes == a.info.body.shapes


def test_results_print_and_convert_and_lists_iterate(detent):
    world = detent.create_world(GOAL, paused=True)
    hits = world.query(ray={"from": (-3, 0), "to": (3, 0)})
    assert [hit.name for hit in hits] == ["ball"] and not hits.more
    assert repr(hits[0]) == ("Hit(body=1, name='ball', point=Vec2(x=-0.5, y=0.0), "
                             "normal=Vec2(x=-1.0, y=0.0), distance=2.5)")
    assert json.loads(json.dumps(hits.to_dict()))["hits"][0]["point"] == [-0.5, 0]
    assert not world.query(point=(50, 50))
    assert [each.name for each in detent.list_worlds()] == [world.name]
    assert list(world.batch([{"spawn": {"shapes": BALL}}, {"destroy_body": {"body": "ball"}}])) == [4, 0]
    with pytest.raises(AttributeError, match="Hit has no field 'nmae'"):
        hits[0].nmae


def test_properties_are_bare_and_none_removes_one(detent):
    world = detent.create_world(ARM | {"properties": {"round": 1, "roundName": "first"}}, paused=True)
    world.set_properties("arm", values={"health": 0, "ready": False, "hat": ""})
    world.set_properties(values={"round": None})
    assert repr(world.body("arm").properties) == "{'hat': '', 'health': 0.0, 'ready': False}"
    assert world.properties() == {"roundName": "first"}


def test_commands_can_be_scheduled_and_cancelled(detent):
    world = detent.create_world(ARM, paused=True)
    assert world.teleport("arm", position=(1, 0), at_tick=5) == 5
    assert world.spawn("late", shapes=BALL, at_tick=7, tag="wave") == 0
    assert world.cancel_scheduled("wave") == 1
    world.step(10)
    assert world.tick == 10 and list(world.bodies()) == ["arm"] and world.body("arm").position.x == 1


def test_an_error_names_the_field(detent):
    world = detent.create_world(ARM, paused=True)
    for path, match, fields in [
        ("spawn.shapes[0].circle.radius", "got -1", {"shapes": [{"circle": {"radius": -1}}]}),
        ("spawn.linear_damping", "got -1", {"linear_damping": -1}),
        ("spawn.shapes[0].cirlce", "did you mean 'circle'", {"shapes": [{"cirlce": {}}]}),
        ("spawn.shapes[0].box", "cannot go with 'circle'", {"shapes": [{"circle": {}, "box": {}}]}),
        ("spawn.shapes", "must be a list", {"shapes": BALL[0]}),
        ("spawn.position", "a pair", {"position": (1, 2, 3)}),
        ("spawn.position", "a pair", {"position": {2, 1}}),
        ("spawn.position.y", "a number, got 'up'", {"position": (1, "up")}),
        ("spawn.angle", "finite", {"angle": math.nan}),
        ("spawn.angle", "finite", {"angle": 10**400}),
        ("spawn.team", "whole number", {"team": 1.5}),
        ("spawn.team", "whole number", {"team": -1}),
        ("spawn.bullet", "True or False", {"bullet": 1}),
        ("spawn.name", "NUL", {"name": "a\0b"}),
        ("spawn.type", "one of dynamic, static, kinematic", {"type": "fixed"}),
        ("spawn.type", "got True", {"type": True}),
        ("spawn.properties.myList", "a number, a string", {"properties": {"myList": []}}),
        ("at_tick", "whole number", {"at_tick": -1}),
    ]:
        with refused("invalidArgument", path, match):
            world.spawn(**fields)
    with refused("unknownBody", "set_target_angle.body", "amr"):
        world.set_target_angle("amr", angle=1)
    with refused("invalidArgument", "tell_player.data", "must be bytes"):
        world.tell_player(data="text")
    with refused("invalidArgument", match="did you mean 'sensor_entered'"):
        world.events("sensor_enter")
    assert str(pickle.loads(pickle.dumps(DetentError("unknownBody", "is gone", "body")))) == "body: is gone"


def test_a_world_comes_from_a_name_a_file_or_a_checkpoint(detent, tmp_path):
    assert "crate1" in detent.create_world("arena", paused=True).bodies()
    pitch = detent.create_world(str(SOURCE / "client/examples/football/pitch.json"),
                                name="pitch", paused=True)
    pitch.step(3)
    (tmp_path / "pitch.detsave").write_bytes(pitch.save_world())
    for name, source in [("bytes", pitch.save_world()), ("file", tmp_path / "pitch.detsave")]:
        copy = detent.create_world(source, name=name)
        assert (copy.name, copy.tick, copy.bodies().keys()) == (name, 3, pitch.bodies().keys())


def test_a_scene_and_its_rules_can_be_in_utf_8_or_utf_16(detent, tmp_path):
    def load(encoding):
        (tmp_path / "rules.lua").write_text("function on.start()\r\nworld.setProperties{values={a='é'}} end",
                                            encoding)
        (tmp_path / "game.json").write_text('{"rules": {"file": "rules.lua"}}', encoding)
        return detent.create_world(tmp_path / "game.json", paused=True)

    for encoding in "utf-8", "utf-8-sig", "utf-16", "utf-16-be":
        game = load(encoding)
        game.step()
        assert game.properties() == {"a": "é"}
    with refused("invalidArgument", "rules.file", "line 2 of 'rules.lua' is neither"):
        load("cp1252")


def test_a_step_says_why_the_rules_failed(detent):
    world = detent.create_world({"rules": {"source": "function on.tick() error('offside') end"}}, paused=True)
    with refused("wrongState", match="faulted after tick 0: rules.lua:1: offside"):
        world.step()


def test_a_bad_scene_file_is_named(detent, tmp_path):
    file = tmp_path / "level.json"
    with pytest.raises(FileNotFoundError, match="level.json"):
        detent.create_world(str(file))
    for text, match in [("{\n  oops", "line 2"), ('{"gravty": {}}', "'gravity'"),
                        ('{"tickRate": 1}', "tick_rate"),
                        ('{"bodies": [{"name": "a", "angle": 1, "angle": 2}]}', "'angle' of 'a'.*twice"),
                        ('{"properties": {"a": 1, "a": 1}}', "'a' is given twice")]:
        file.write_text(text)
        with refused("invalidArgument", match=f"{match}.*level.json"):
            detent.create_world(file)
    with refused("unknownScene"):
        detent.create_world("arnea")
