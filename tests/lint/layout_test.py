"""layout.py passes a sound tree, and names each kind of fault."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import layout

SOUND = {
    "proto/base/arena.h": "",
    "proto/wire/frame.h": '#include "arena.h"',
    "proto/wire/frame.c": '#include "frame.h"\n#include <time.h>',
    "server/net/socket.h": '#include "frame.h"\n#include <uv.h>',
    "server/engine/physics/body.cpp": "#include <box2d/box2d.h>",
    "client/web/src/client.ts": "import { World } from './world.js';",
    "client/web/src/world.ts": "import type { Client } from './client.js';",
    "tests/unit/frame_test.c": '#include "socket.h"',
}


class Layout(unittest.TestCase):
    def assert_finds(self, fault, changes):
        [found] = layout.check(SOUND | changes)
        self.assertRegex(found, fault)

    def test_a_sound_tree_passes(self):
        self.assertEqual(layout.check(SOUND), [])

    def test_a_cycle_through_a_source_and_its_header(self):
        self.assert_finds("cycle: .*proto/wire/fault -> proto/wire/frame", {
            "proto/wire/frame.c": '#include "fault.h"', "proto/wire/fault.h": '#include "frame.h"'})

    def test_a_cycle_of_folders(self):
        self.assert_finds("cycle: .*server/net/tls -> server/net( |$)", {
            "server/net/listener.c": '#include "context.h"', "server/net/tls/context.h": "",
            "server/net/tls/stream.c": '#include "socket.h"'})

    def test_a_cycle_of_imports(self):
        self.assert_finds("cycle: .*src/world -> client/web/src/client", {
            "client/web/src/world.ts": "import {\n    Client,\n} from './client.js';"})

    def test_a_layer_that_reaches_up(self):
        self.assert_finds("proto/json may not use server/net/socket.h", {
            "proto/json/read.c": '#include "socket.h"'})

    def test_only_the_predictor_among_clients_may_use_the_engine(self):
        self.assert_finds("client/cli may not use server/engine/sim/sim.h", {
            "server/engine/sim/sim.h": "", "client/predict/core/seed.c": '#include "sim.h"',
            "client/cli/main.c": '#include "sim.h"'})

    def test_an_include_by_a_relative_path(self):
        self.assert_finds("frame.c: reaches into another folder", {
            "proto/wire/frame.c": '#include "../base/arena.h"'})

    def test_libuv_in_the_engine(self):
        self.assert_finds("may not include <uv.h>", {"server/engine/sim/step.c": "#include <uv.h>"})

    def test_box2d_outside_the_physics(self):
        self.assert_finds("may not include <box2d/", {"server/engine/sim/step.c": "#include <box2d/box2d.h>"})

    def test_a_file_in_no_layer(self):
        self.assert_finds("server/misc/util.c: is in no layer", {"server/misc/util.c": ""})

    def test_a_crowded_folder(self):
        full = {f"server/log/{i}.c": "" for i in range(16)}
        self.assertEqual(layout.check(full), [])
        self.assert_finds("server/log: has 17 source files", full | {"server/log/log.h": ""})

    def test_a_fault_fails_the_program(self):
        with tempfile.TemporaryDirectory() as folder:
            for text, status in ("", 0), ('#include "../b.h"', 1):
                Path(folder, "a.c").write_text(text)
                result = subprocess.run([sys.executable, layout.__file__, "a.c"], cwd=folder,
                                        capture_output=True)
                self.assertEqual(result.returncode, status, result.stderr)


if __name__ == "__main__":
    unittest.main()
