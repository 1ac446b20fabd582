import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseScene, SceneFile } from 'detent-client';
import { runDetentd, scratchFolder, startServer, test } from '../support/servers.js';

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

test('a repeated key is refused, with its place', () => {
    const message = /at 2:1: .*duplicate object key/;
    assert.throws(() => parseScene('{"bodies": [{}],\n"b\\u006fdies": []}'), { code: 'invalidArgument', message });
});

test('SceneFile takes the files that detent create takes, and refuses the rest at the same line', async (t) => {
    const server = await startServer(t);
    const client = await server.connect();
    const folder = scratchFolder(t);
    const good = '{\n"tickRate": 30,\n"bodies": [\n{"name": "é",\n"shapes": [{"circle":\n{"radius": 1}}]}\n]\n}\n';
    const changed = (from, to) => good.replace(from, to);
    const taken = [
        `\uFEFF\uFEFF${good}\uFEFF`,
        Buffer.from(good.replaceAll('\n', '\r\n'), 'utf16le'),
        changed('tickRate', 'Tick-Rate'),
        changed('é', '\\ud83d\\ude00 \\" \\\\'),
    ];
    const refused = [
        '',
        '[]',
        good + good,
        good.slice(0, 30),
        '['.repeat(5000),
        Buffer.from(good, 'latin1'),
        changed('"name"', '"name": "a", "name"'),
        changed('"tickRate"', '"tick_rate": 1,\n"tickRate"'),
        changed('"bodies"', '// all\n"bodies"'),
        changed('}\n]', '},\n]'),
        changed('30,', '30'),
        changed('30', '030'),
        changed('30', '30,5'),
        changed('"é"', "'é'"),
        changed('é', '\\u0000'),
        changed('é', '\\ud83d'),
        changed('é', 'C:\\levels'),
        changed('circle', 'circel').replaceAll('\n', '\r'),
        changed('"radius": 1', '"Radius": -1'),
        changed('"radius": 1', ''),
    ];
    for (const [index, contents] of [...taken, ...refused].entries()) {
        const name = `${index}.json`;
        writeFileSync(join(folder, name), contents);
        const args = ['--server', server.address, 'create', `cli-${index}`, name];
        const { stderr } = spawnSync(process.env.DETENT, args, { cwd: folder, encoding: 'utf8' });
        const create = async () => {
            const file = new SceneFile(name, Buffer.from(contents));
            const blame = (refusal) => Promise.reject(file.blame(refusal));
            return (await client.request('createWorld', { scene: file.scene() }).catch(blame)).created;
        };
        if (index < taken.length) assert.deepEqual([stderr, (await create()).tickRate], ['', 30]);
        else await assert.rejects(create, ({ message }) => stderr.includes(/^\d+\.json:\d+:/.exec(message)[0]), stderr);
    }
});
