import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { parseScene } from 'detent-client';
import { runDetentd, startServer, test } from '../support/servers.js';

test('every built-in scene, parsed here, runs as it does when the server reads it', async (t) => {
    const client = await (await startServer(t)).connect();
    const hashOf = async (source) => {
        const { created } = await client.request('createWorld', { ...source, paused: true });
        return (await client.request('step', { ticks: 30 }, { world: created.name })).stepped.stateHash;
    };
    const folder = new URL('../../../server/scenes/', import.meta.url);
    const files = readdirSync(folder).filter((name) => name.endsWith('.json'));
    assert.ok(files.includes('track.json'));
    for (const file of files) {
        const scene = parseScene(readFileSync(new URL(file, folder)));
        if (scene.rules) scene.rules.source = readFileSync(new URL(scene.rules.file, folder), 'utf8');
        const builtinScene = file.replace('.json', '');
        assert.equal(await hashOf({ scene }), await hashOf({ builtinScene }), file);
        assert.deepEqual(parseScene(runDetentd('scene', builtinScene, '--canonical-json')), scene, file);
    }
});

test('keys, enum values and references have all their spellings', () => {
    const scene = parseScene({
        tick_rate: '30',
        gravity: null,
        bodies: [{ type: 'static' }, { type: 'BODY_TYPE_KINEMATIC' }, { type: 'Static' }, { type: 2 }],
        vehicles: [{ view: 'top_down' }, { view: 'side' }],
        joints: [{ bodyA: 'a', body_b: 2 }, { bodyA: { name: 'a' }, bodyB: { id: 2 } }],
        targetAngles: [{ angle: 0, method: 'lookAheadTorque' }],
    });
    assert.deepEqual([scene.tickRate, scene.gravity], [30, undefined]);
    assert.deepEqual(scene.bodies.map(({ type }) => type), ['static', 'kinematic', 'static', 'kinematic']);
    assert.deepEqual(scene.vehicles.map(({ view }) => view), ['topDown', 'side']);
    assert.deepEqual(scene.joints.flatMap(({ bodyA, bodyB }) => [bodyA, bodyB]), ['a', 2, 'a', 2]);
    assert.deepEqual(scene.targetAngles, [{ angle: 0, method: 'lookAheadTorque' }]);
});

test('a file may be UTF-8 or UTF-16, with or without a byte-order mark', () => {
    for (const mark of ['', '\uFEFF']) {
        const text = `${mark}{"bodies": [{"name": "é"}]}`;
        const utf16 = () => Buffer.from(text, 'utf16le');
        for (const source of [text, new TextEncoder().encode(text).buffer, utf16(), utf16().swap16()])
            assert.equal(parseScene(source).bodies[0].name, 'é');
    }
});

test('a fault is reported with its path', () => {
    for (const [source, message] of [
        [{ bodies: [{ shapes: [{ circel: {} }] }] }, 'bodies[0].shapes[0].circel: unknown key; did you mean "circle"?'],
        [{ bodies: [{}, { type: 'solid' }] }, 'bodies[1].type: must be one of dynamic, static, kinematic, got "solid"'],
        [{ bodies: [{ shapes: [{ box: {}, circle: {} }] }] }, 'bodies[0].shapes[0].circle: cannot go with "box"'],
        [{ tickRate: 1, tick_rate: 1 }, 'tick_rate: cannot go with "tickRate"'],
        [{ tickRate: 0.5 }, 'tickRate: must be a whole number from 0 to 4294967295, got 0.5'],
        [{ gravity: { y: 'down' } }, 'gravity.y: must be a finite number, got "down"'],
        [{ gravity: [0, -10] }, 'gravity: must be an object, got a list'],
        [{ bodies: {} }, 'bodies: must be a list, got an object'],
        [{ bodies: [null] }, 'bodies[0]: must be an object, got null'],
        [{ bodies: [{ seat: 1 }] }, 'bodies[0].seat: must be true or false, got 1'],
        [{ joints: [{ bodyA: true }] }, 'joints[0].bodyA: must be a name or an id, got true'],
        [{ xyzzy: 1 }, 'xyzzy: unknown key'],
    ])
        assert.throws(() => parseScene(source), { code: 'invalidArgument', message, path: message.split(':')[0] });
    assert.throws(() => parseScene('{"bodies": ['), { code: 'invalidArgument', message: /is not JSON/ });
});
