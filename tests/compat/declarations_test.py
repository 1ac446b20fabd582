"""The TypeScript client's declarations keep all that the release's had."""

import functools
import shutil
import unittest
from pathlib import Path

from baseline import HERE, SOURCE, edited, released_source, run, scratch

TSC = SOURCE / "node_modules/.bin/tsc"
SCHEMA = "generated/schema.d.ts"

# A generic type can be compared only by its instances.
EXPORTS = """
import type { Answer, ClientMessage, Init, RequestName } from './dist/index.js';
export * from './dist/index.js';
export type Answers = { [Name in RequestName]: Answer<Name> };
export declare function send(message: Init<ClientMessage>): void;
"""


@functools.cache
def released_declarations() -> Path:
    web = released_source() / "client/web"
    (released_source() / "node_modules").symlink_to(SOURCE / "node_modules")
    run("node", web / "scripts/generate.js")
    run(TSC, "--project", web / "tsconfig.build.json", "--emitDeclarationOnly", "--noCheck")
    return web / "dist"


def package(declarations: Path) -> Path:
    """The client as a program finds it in node_modules."""
    folder = scratch()
    shutil.copytree(declarations, folder / "dist")
    shutil.copy(SOURCE / "client/web/package.json", folder)
    (folder / "node_modules").symlink_to(SOURCE / "node_modules")
    (folder / "exports.ts").write_text(EXPORTS)
    return folder


def breaks(declarations: Path) -> str:
    return run("node", HERE / "declarations.js", package(released_declarations()) / "exports.ts",
               package(declarations) / "exports.ts")


class Declarations(unittest.TestCase):
    def test_they_keep_the_release(self) -> None:
        found = breaks(SOURCE / "client/web/dist")
        self.assertFalse(found, found)

    def test_the_released_viewer_type_checks_against_them(self) -> None:
        folder = package(SOURCE / "client/web/dist")
        shutil.copytree(released_source() / "client/web/viewer", folder / "viewer")
        text = (released_source() / "client/web/tsconfig.json").read_text()
        (folder / "tsconfig.json").write_text(text.replace("./src/index.ts", "./dist/index.d.ts"))
        run(TSC, "--project", folder)

    def test_additions_pass(self) -> None:
        self.assertEqual("", breaks(edited(
            released_declarations(),
            ("client.d.ts", "close(): void;", "close(reason?: string): boolean; has(name: string): boolean;"),
            ("client.d.ts", "interface ClientOptions {", "interface ClientOptions { retries?: number;"),
            ("errors.d.ts", "| 'closed';", "| 'closed' | 'busy';"),
            ("index.d.ts", "export { parseScene }", "export type New = 1; export { parseScene }"),
            (SCHEMA, "interface Welcome {", "interface Welcome { capabilities: string[];"),
            (SCHEMA, "interface ClientMessage {", "interface ClientMessage { jump?: Vec2;"),
            (SCHEMA, "interface Event {", "interface Event { jumped?: Vec2;"))))

    def test_each_kind_of_break_is_found(self) -> None:
        cases = [
            ("parseScene: is gone", "index.d.ts", "export { parseScene }", "export type { parseScene }"),
            ("Stats: is gone", "index.d.ts", "export type { Stats }", "export type { Stats as Figures }"),
            ("connectTimeout: is gone", "client.d.ts", " connectTimeout?", " timeout?"),
            ("zone: is new and required", "client.d.ts", " token?", " zone: string; token?"),
            ("leave: needs more arguments", "client.d.ts", "leave()", "leave(now: boolean)"),
            ("join(world): is no longer string", "client.d.ts", "join(world: string", "join(world: number"),
            ("ready(): was Promise<void>", "client.d.ts", "ready(): Promise<void>", "ready(): void"),
            ("tick: is no longer number", "world.d.ts", "readonly tick: number", "readonly tick: bigint"),
            ("delay: can now be undefined", "world.d.ts", "readonly delay:", "readonly delay?:"),
            ("appeared: is now read-only", "world.d.ts", "appeared:", "readonly appeared:"),
            ("terminate: is now required", "socket.d.ts", "terminate?()", "terminate()"),
            ('is no longer "interrupted"', "errors.d.ts", "| 'interrupted'", ""),
            ("worldRestored: is gone", "events.d.ts", "worldRestored:", "restored:"),
            ("pong: can now be undefined", "requests.d.ts", "ping: 'pong';", ""),
            ("emit: needs more arguments", "emitter.d.ts", ", ...values", ", n: 1, ...values"),
            ("idleTimeout: is gone", SCHEMA, "idleTimeout:", "idle:"),
        ]
        found = breaks(edited(released_declarations(), *(case[1:] for case in cases)))
        for report, *_ in cases:
            self.assertIn(report, found)
