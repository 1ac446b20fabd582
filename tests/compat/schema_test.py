"""The schema keeps what the release had: on the wire, in JSON, and in generated code."""

import json
import unittest
from pathlib import Path

from baseline import HERE, SOURCE, edited, released_source, run

# FILE is buf's strictest set of rules. The release had no go_package.
CONFIG = json.dumps({"version": "v2", "breaking": {"use": ["FILE"], "except": ["FILE_SAME_GO_PACKAGE"]}})


def breaks(schema: Path) -> str:
    return run(HERE / "node_modules/.bin/buf", "breaking", schema, "--against", released_source() / "proto",
               "--config", CONFIG, breaks=(100,))


def breaks_after(*edits: tuple[str, str]) -> str:
    return breaks(edited(released_source() / "proto", *(("detent/v1/protocol.proto", *e) for e in edits)))


class Schema(unittest.TestCase):
    def test_it_keeps_the_release(self) -> None:
        found = breaks(SOURCE / "proto")
        self.assertFalse(found, found)

    def test_every_file_is_in_the_go_package(self) -> None:
        for file in (SOURCE / "proto/detent/v1").iterdir():
            self.assertTrue('\noption go_package = "detent/v1;detentv1";\n' in file.read_text(), file)

    def test_additions_pass(self) -> None:
        self.assertEqual("", breaks_after(
            ("message Resume {}", "message Resume { uint32 ticks = 1; }\nmessage Jump {}"),
            ("Batch batch = 49;", "Batch batch = 49; Jump jump = 100;"),
            ("TOPIC_MESSAGES = 7;", "TOPIC_MESSAGES = 7; TOPIC_JUMPS = 8;")))

    def test_each_kind_of_break_is_found(self) -> None:
        cases = [
            ('"restores".* deleted', "uint32 restores = 14;", "reserved 14;"),
            ('"worker".* deleted', "uint32 worker = 12;", "uint32 worker = 100;"),
            ('"seats".* changed type', "uint32 seats = 8;", "sint32 seats = 8;"),
            ('changed name from "clients"', "uint32 clients = 10;", "uint32 users = 10;"),
            ('"replay".*"json_name"', "bool replay = 17;", 'bool replay = 17 [json_name = "film"];'),
            ('"ticks".* changed cardinality', "optional uint32 ticks = 1;", "uint32 ticks = 1;"),
            ('"ids".* changed cardinality', "repeated uint32 ids = 1;", "uint32 ids = 1;"),
            ('"resumed".* inside a oneof', "bool resumed = 5;", "oneof how { bool resumed = 5; }"),
            ('value "5" on enum "Topic" was deleted', "TOPIC_BOUNDS = 5;", "TOPIC_BOUNDS = 50;"),
            ('changed name from "TOPIC_JOINTS"', "TOPIC_JOINTS = 3;", "TOPIC_HINGES = 3;"),
            ('message "Pong" was deleted', "message Pong {", "message Echo {"),
        ]
        found = breaks_after(("Pong pong = 3;", "Echo pong = 3;"), *((old, new) for _, old, new in cases))
        for report, _, _ in cases:
            self.assertRegex(found, report)
