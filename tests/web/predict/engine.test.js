// The engine in WebAssembly against the server's. They part at once if Box2D's objects are not as its headers say.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { compile, Instance } from '../../../client/web/dist/predict/link.js';
import { encode } from '../../../client/web/dist/transport/wire.js';
import { buildModule } from '../../../client/web/scripts/wasm.js';
import { ball, LEVEL, startServer, test } from '../support/servers.js';

const compiled = await compile(buildModule('test_engine'));

function builtIn(name) {
    return JSON.parse(readFileSync(new URL(`../../../server/scenes/${name}.json`, import.meta.url)));
}

async function startWorld(scene) {
    const engine = await Instance.start(compiled);
    const { create, destroy, submit, step, read_pose: readPose, malloc } = engine.exports;
    const world = engine.lend(encode({ createWorld: { scene } }), create);
    assert.notEqual(world, 0);
    const pose = malloc(12);
    return {
        submit: (command) => assert.ok(engine.lend(encode(command), (...bytes) => submit(world, ...bytes))),
        step: (ticks) => assert.ok(Array.from({ length: ticks }, () => step(world)).every(Boolean)),
        pose: (id) => (readPose(world, id, pose) ? [...new Float32Array(engine.memory.buffer, pose, 3)] : undefined),
        destroy: () => destroy(world),
    };
}

/** Each step of the script is a command or a number of ticks. Returns the server's world. */
async function compare(t, scene, script) {
    const client = await (await startServer(t)).connect();
    await client.request('createWorld', { scene, paused: true }, { world: 'lab' });
    const world = await client.join('lab', { compact: false });
    const ids = [...world.bodies.keys()];
    const own = await startWorld(scene);
    for (const step of script) {
        if (typeof step !== 'number') {
            own.submit(step);
            await client.request(...Object.entries(step)[0]);
            continue;
        }
        own.step(step);
        await client.request('step', { ticks: step });
        for (const id of ids) {
            const [body, pose] = [world.body(id), own.pose(id)];
            assert.equal(pose === undefined, body === undefined, `whether body ${id} is there at tick ${world.tick}`);
            if (!body) continue;
            const turn = Math.sin((pose[2] - body.angle) / 2) * 2;
            const gap = Math.hypot(pose[0] - body.position.x, pose[1] - body.position.y, turn);
            assert.ok(gap < 1e-3, `${body.name || id} is ${gap} away at tick ${world.tick}`);
        }
    }
    own.destroy();
    return world;
}

const box = (width, height, more) => ({ shapes: [{ box: { width, height }, ...more }] });
const floor = { name: 'floor', type: 'static', position: { y: -0.5 }, ...box(100, 1) };
const gravity = { y: -9.8 };

for (const name of ['arena', 'methods', 'pendulums', 'playground'])
    test(`the scene ${name} takes the same course`, (t) => compare(t, builtIn(name), [30, 90]));

test('cars drive the same, on ground with a grip of its own and on hills', async (t) => {
    const drive = (body) => ({ drive: { body, throttle: 1, steer: 0.2 } });
    const track = { ...builtIn('track'), rules: undefined }; // They only time laps.
    track.vehicles[0].position = { x: 0, y: 55 };
    const world = await compare(t, track, [drive('car1'), drive('car4'), 60, 60]);
    assert.ok(world.body('car4').position.x > -39);
    const hills = builtIn('hills');
    await compare(t, hills, [30, drive(hills.vehicles[0].name), 90]);
});

test('a character walks, and jumps through a ledge', async (t) => {
    const walk = (controls) => ({ walk: { body: 'hero', ...controls } });
    const world = await compare(t, LEVEL, [10, walk({ speed: 3 }), 30, walk({ speed: -3, jump: true }), 20, 60]);
    assert.ok(world.body('hero').position.y > 2);
});

test('a servo pushes a load, and joints hold', async (t) => {
    const row = ['pusher', 'crate', 'lid'].map((name, i) => ({ name, position: { x: 1.2 * i, y: 0.5 }, ...box(1, 1) }));
    const bodies = [floor, ...row, ball('kite', { position: { x: 2, y: 4 } })];
    const joints = [
        { bodyA: 'crate', bodyB: 'lid', weld: {} },
        { bodyA: 'lid', bodyB: 'kite', distance: {} },
    ];
    const push = { setTargetVelocity: { body: 'pusher', velocity: { x: 2 }, axes: 'x' } };
    const world = await compare(t, { gravity, bodies, joints }, [push, 60, { destroyBody: { body: 'lid' } }, 30]);
    assert.ok(world.body('crate').position.x > 3);
});

test("a ball bounces only above the scene's threshold", async (t) => {
    const shapes = [{ circle: { radius: 0.5 }, restitution: 0.9 }];
    const bodies = [floor, { name: 'ball', position: { y: 1 }, shapes }];
    for (const restitutionThreshold of [0.1, 5]) {
        const world = await compare(t, { gravity, restitutionThreshold, bodies }, [32]);
        assert.equal(world.body('ball').position.y > 0.7, restitutionThreshold < 1);
    }
});

test('a fast sensor ends at a thin wall that it passes within a step, and not at one that it misses', async (t) => {
    const shapes = [{ circle: { radius: 0.05 }, sensor: true }];
    const shot = (name, y) => ({ name, destroyOnContact: true, position: { y }, velocity: { x: 90 }, shapes });
    const wall = { name: 'wall', type: 'static', position: { x: 5.2 }, ...box(0.1, 2) };
    const world = await compare(t, { bodies: [wall, shot('hit', 0), shot('miss', 1.1)] }, [10]);
    assert.deepEqual([...world.bodies.values()].map(({ name }) => name), ['wall', 'miss']);
});

test('worlds that outgrow the first memory go on', async () => {
    const engine = await Instance.start(compiled);
    const { create, step } = engine.exports;
    const first = engine.memory.buffer.byteLength;
    const request = encode({ createWorld: { scene: LEVEL } });
    const worlds = [];
    while (engine.memory.buffer.byteLength < 2 * first) worlds.push(engine.lend(request, create));
    assert.ok(worlds.every(step));
});
