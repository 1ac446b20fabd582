"""Detent reads what Google's protobuf library prints as JSON, and prints what that reads."""

import base64
import json
import os
import subprocess
import unittest

from google.protobuf import json_format

from samples import SOURCE, TYPES, samples

DETENTD, DETENT = (os.path.join(os.environ["PROGRAMS"], name) for name in ("detentd", "detent"))


def run(*command, given="", status=0):
    result = subprocess.run(command, input=given, capture_output=True, encoding="utf-8", timeout=120)
    assert result.returncode == status, f"{command} gave {result.returncode}: {result.stderr}"
    return result.stderr if status else result.stdout


class Canonical(unittest.TestCase):
    def parse(self, name, line):
        """Fails unless the line is just what Google's printer would make of it."""
        message = json_format.Parse(line, TYPES[name]())
        self.assertEqual(json.loads(line), json_format.MessageToDict(message))
        return message

    def test_every_message_goes_both_ways(self):
        cases = list(samples())
        given = "".join(f"{message.DESCRIPTOR.name} {text}\n" for message, text in cases)
        lines = run(os.environ["TRANSCODE"], given=given).split("\n")[:-1]
        self.assertEqual({message.DESCRIPTOR.name for message, _ in cases}, set(TYPES))
        self.assertEqual(len(lines), 2 * len(cases))
        for (message, text), encoded, printed in zip(cases, lines[::2], lines[1::2]):
            self.assertEqual(type(message).FromString(base64.b64decode(encoded)), message, text)
            self.assertEqual(self.parse(message.DESCRIPTOR.name, printed), message, text)

    def test_a_number_that_does_not_fit_is_refused(self):
        for line, cause in [('Ping {"clientTime": "18446744073709551616"}', "at most 18446744073709551615"),
                            ('Ping {"clientTime": "-1"}', "at least 0"),
                            ('Ping {"clientTime": ""}', "a whole number"),
                            ('Snapshot {"x": [1e39]}', "a float's range")]:
            self.assertIn(cause, run(os.environ["TRANSCODE"], given=line, status=1))

    def test_every_scene_runs_the_same_after_google_has_read_and_printed_it(self):
        built_in = [path.stem for path in (SOURCE / "server/scenes").glob("*.json")]
        self.assertIn("arena", built_in)
        options = ("--ticks", "10", "--every", "10", "--hash")
        for source in (*built_in, SOURCE / "client/examples/football/pitch.json"):
            scene = self.parse("Scene", run(DETENTD, "scene", source, "--canonical-json"))
            expected = run(DETENTD, "simulate", source, *options)
            for text in (json_format.MessageToJson(scene), run(DETENTD, "scene", source)):
                self.assertEqual(run(DETENTD, "simulate", "-", *options, given=text), expected, source)
        self.assertIn(":1:2: gravty", run(DETENTD, "scene", "-", given='{"gravty": {}}', status=2))

    def start_server(self):
        options = "--listen 127.0.0.1:0 --max-load 1000 --log-level error".split()
        server = subprocess.Popen([DETENTD, *options], stdout=subprocess.PIPE, text=True)
        self.addCleanup(server.communicate)
        self.addCleanup(server.terminate)
        address = server.stdout.readline().split()[-1]
        return DETENT, "--server", address, "--timeout", "100", "--canonical-json"

    def test_each_verb_prints_the_message_that_the_manual_names(self):
        detent = self.start_server()
        for words, name, field in [
            ("create yard playground", "Reply", "created"),
            ("create track track --paused", "Reply", "created"),
            ("create swings pendulums --paused", "Reply", "created"),
            ("step track 2", "Reply", "stepped"),
            ("ping", "Reply", "pong"),
            ("worlds", "WorldList", "worlds"),
            ("state yard", "Snapshot", "velocity_x"),
            ("set yard round=1", "Reply", "tick"),
            ("properties yard", "Snapshot", "added_bodies"),
            ("bodies yard", "Snapshot", "added_bodies"),
            ("joints yard", "Snapshot", "added_joints"),
            ("pendulums swings", "Snapshot", "added_pendulums"),
            ("vehicles track", "Snapshot", "vehicles"),
            ("telemetry track car1 --count 1", "Telemetry", "wheels"),
            ("watch yard --count 3", "ServerMessage", "snapshot"),
            ("explain yard arm", "Reply", "explanation"),
            ("turn yard arm 0.1 --wait", "Event", "tick"),
            ("play yard", "Reply", "joined"),
        ]:
            first, *_ = (self.parse(name, line) for line in run(*detent, *words.split()).splitlines())
            self.assertIn(field, [each.name for each, _ in first.ListFields()], words)
        self.parse("PlayerList", run(*detent, "players", "yard"))
        first = self.parse("ServerMessage", run(*detent, "watch", "track", "--count", "1"))
        self.assertTrue(first.snapshot.full)

    def test_what_is_no_message_refuses_the_option(self):
        detent = self.start_server()
        for words in ("top", "bots", "report -", "token", "save yard -", "send yard -", "state yard arm"):
            self.assertIn("--canonical-json: ", run(*detent, *words.split(), status=2))


if __name__ == "__main__":
    unittest.main()
