"""The recordings that tests/system replays use all that the release could do to a world."""

import itertools
import re
import unittest
from collections.abc import Iterator
from typing import Any

from google.protobuf import descriptor_pb2, message_factory

from baseline import SOURCE, released_source, run, scratch


def records(data: bytes) -> Iterator[bytes]:
    """As docs/formats.md frames them."""
    at = 8
    while at < len(data):
        size = int.from_bytes(data[at:at + 4], "little")
        yield data[at + 8:at + 8 + size]
        at += size + 16


def walk(message: Any) -> Iterator[Any]:
    yield message
    for field, value in message.ListFields():
        if field.message_type:
            for each in value if field.label == field.LABEL_REPEATED else [value]:
                yield from walk(each)


class Fixtures(unittest.TestCase):
    @classmethod
    def setUpClass(cls) -> None:
        file = scratch() / "descriptors"
        run("protoc", "--include_imports", "-o", file, "detent/v1/storage.proto",
            cwd=released_source() / "proto")
        descriptors = descriptor_pb2.FileDescriptorSet.FromString(file.read_bytes())
        types = message_factory.GetMessages(descriptors.file)
        cls.found = {}
        for recording in (SOURCE / "tests/fixtures").glob("*/*.detrec"):
            _, start, *stretches = records(recording.read_bytes())
            for name, data in [("RecordingStart", start), *(("Stretch", each) for each in stretches)]:
                for message in walk(types[f"detent.v1.{name}"].FromString(data)):
                    cls.found.setdefault(message.DESCRIPTOR.name, []).append(message)

    def test_they_use_every_command(self) -> None:
        # Only this comment tells the commands from the other requests.
        text = (released_source() / "proto/detent/v1/protocol.proto").read_text()
        commands = re.findall(r"(\w+) = \d+;", text.split("// Commands. ")[1].split("}")[0])
        self.assertEqual({each.WhichOneof("request") for each in self.found["ClientMessage"]}, set(commands))

    def test_they_use_every_kind_of_joint_target_start_and_entry(self) -> None:
        for name, oneof in [("Joint", "kind"), ("Shape", "geometry"), ("SetTargetAngle", "target"),
                            ("RecordingStart", "source"), ("JournalEntry", "kind")]:
            kinds = self.found[name][0].DESCRIPTOR.oneofs_by_name[oneof].fields
            self.assertEqual({each.WhichOneof(oneof) for each in self.found[name]}, {k.name for k in kinds})

    def test_they_use_every_vehicle_pendulum_and_method(self) -> None:
        for name, *fields in [("Vehicle", "preset", "view"), ("Pendulum", "mode"), ("Bounds", "action"),
                              ("SetTargetAngle", "method"), ("SetTargetVelocity", "method", "axes")]:
            declared = self.found[name][0].DESCRIPTOR.fields_by_name
            possible = itertools.product(*(declared[field].enum_type.values_by_number for field in fields))
            used = {tuple(getattr(each, field) for field in fields) for each in self.found[name]}
            self.assertEqual(used, set(possible), name)
