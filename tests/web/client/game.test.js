// Properties, prefabs, buttons and tags.

import assert from 'node:assert/strict';
import { parseScene } from 'detent-client';
import { GAME, hearButtons, pausedWorld, startRelay, test, until } from '../support/servers.js';

/** A backend in the paused game, and a player in the red seat, behind a relay. */
async function setUp(t, joining) {
    const { server, client: backend } = await pausedWorld(t, { scene: GAME });
    const relay = await startRelay(t, server);
    const player = await relay.connect();
    const changes = [];
    player.on('propertyChanged', ({ body, name, previous, value }) => {
        changes.push(`${body?.name ?? 'world'}.${name}: ${previous} > ${value}`);
    });
    const world = await player.join('lab', { seat: 'red', ...joining });
    const step = async (ticks = 3) => {
        const { tick } = await backend.request('step', { ticks });
        await until(player, () => world.tick === tick);
    };
    return { server, backend, relay, player, world, step, takeChanges: () => changes.splice(0).sort() };
}

for (const compact of [true, false]) {
    test(`properties are mirrored and each change is reported, with compact ${compact}`, async (t) => {
        const { backend, world, step, takeChanges } = await setUp(t, { compact });
        const first = ['blue.health: undefined > 100', 'red.health: undefined > 100', 'world.round: undefined > 1'];
        assert.deepEqual(takeChanges(), first);

        const values = JSON.parse('{"health": 0, "ready": false, "__proto__": "", "constructor": "NaN"}');
        await backend.request('setProperties', { body: 'red', values });
        await backend.request('setProperties', { remove: ['round'] });
        await backend.request('setProperties', { body: 'blue', values: { health: 5 }, audience: 'team' });
        await step();
        assert.deepEqual({ ...world.seat.properties }, values);
        assert.deepEqual({ ...world.properties }, {});
        assert.deepEqual(takeChanges(), [
            'blue.health: 100 > undefined',
            'red.__proto__: undefined > ',
            'red.constructor: undefined > NaN',
            'red.health: 100 > 0',
            'red.ready: undefined > false',
            'world.round: 1 > undefined',
        ]);
    });
}

test('a body behind a wall has left, and comes back with the properties that it has by then', async (t) => {
    const { backend, player, world, step } = await setUp(t);
    const fates = [];
    player.on('snapshot', (changes) => {
        for (const fate of ['appeared', 'left', 'destroyed']) if (changes[fate].length > 0) fates.push(fate);
    });
    await backend.request('teleport', { body: 'blue', position: { y: 9 } });
    await step(60);
    await backend.request('setProperties', { body: 'blue', values: { health: null, hat: 'cone' } });
    await backend.request('teleport', { body: 'blue', position: { y: -4 } });
    await step();
    assert.deepEqual({ ...world.body('blue').properties }, { hat: 'cone' });
    await backend.request('destroyBody', { body: 'blue' });
    await step();
    assert.deepEqual(fates, ['left', 'appeared', 'destroyed']);
});

test('a body from a prefab is the same in its short form, which takes fewer bytes', async (t) => {
    const { server, backend, relay, world, step } = await setUp(t);
    const otherRelay = await startRelay(t, server);
    const other = await otherRelay.connect();
    const whole = await other.join('lab', { prefabs: false });
    const bytes = () => [relay.bytesFromServer, otherRelay.bytesFromServer];
    const before = bytes();
    const shot = { prefab: 'bullet', relativeTo: 'red', velocity: { x: 30 } };
    const shots = Array.from({ length: 20 }, (_, i) => ({ ...shot, position: { x: 1 + i } }));
    shots.push({ ...shot, position: { x: 30 }, name: 'mine', team: 1, properties: { by: 'red' } });
    await backend.request('batch', { commands: shots.map((spawnPrefab) => ({ spawnPrefab })) });
    await step();
    await until(other, () => whole.tick === world.tick);

    const [short, long] = bytes().map((now, i) => now - before[i]);
    assert.ok(short < long / 2, `${short} against ${long}`);
    const facts = ({ id, name, prefab, team, mass, position, properties, definition: { shapes } }) =>
        ({ id, name, prefab, team, mass, position, shapes, properties: { ...properties } });
    assert.deepEqual([...world.bodies.values()].map(facts), [...whole.bodies.values()].map(facts));
    const { prefab, team, properties } = facts(world.body('mine'));
    assert.deepEqual([prefab, team, properties, world.body(4).team], ['bullet', 1, { by: 'red', damage: 10 }, 3]);
});

test('a tap within a tick is heard, with the tick that was shown', async (t) => {
    const { backend, player, world, step } = await setUp(t);
    const heard = await hearButtons(backend);
    const seen = [];
    backend.on('event', ({ buttonPressed, buttonReleased }) => seen.push((buttonPressed ?? buttonReleased).seenTick));
    await step();
    player.input({ buttons: 1 });
    await player.request('ping');
    await step();
    assert.equal(world.interpolate(), 6);
    await step();
    player.input({ buttons: 3 });
    player.input({ buttons: 1, seenTick: 7.5 });
    await player.request('ping');
    await step();
    assert.deepEqual([heard, seen], [['+0', '+1', '-1'], [3, 6, 7.5]]);
});

test('a reconnection presses what is held by then, and reports only real changes', async (t) => {
    const { server, backend, relay, player, takeChanges } = await setUp(t);
    const heard = await hearButtons(backend);
    await backend.request('resume');
    player.input({ buttons: 3 });
    await until(backend, () => heard.length === 2);

    relay.server = undefined;
    relay.cut();
    await player.next('state');
    await until(backend, () => heard.length === 4);
    assert.equal(player.input({ buttons: 1 }), 0);
    takeChanges();
    await backend.request('setProperties', { body: 'red', remove: ['health'] });
    await backend.request('setProperties', { values: { round: 2 } });
    await until(backend, () => backend.world.properties.round === 2);
    relay.server = server;
    await player.next('reconnected');
    await until(backend, () => heard.length === 5);
    assert.deepEqual(heard, ['+0', '+1', '-0', '-1', '+0']);
    assert.deepEqual(takeChanges(), ['red.health: 100 > undefined', 'world.round: 1 > 2']);
});

test('a backend cancels by tag, and reads the state, without joining', async (t) => {
    const backend = await (await setUp(t)).server.connect();
    const world = 'lab';
    await backend.request('setProperties', { values: { round: 2 } }, { world, atTick: 2, tag: 'later' });
    await backend.request('setProperties', { values: { over: true } }, { world, atTick: 2 });
    assert.equal((await backend.request('cancelScheduled', { tag: 'later' }, { world })).cancelled, 1);
    await backend.request('step', { ticks: 3 }, { world });
    const { state } = await backend.request('getState', { propertiesOnly: true }, { world });
    assert.deepEqual(state.properties[0], { body: 0, values: { over: true, round: 1 }, removed: [] });
});

test('a scene has its properties bare, and a wrong one is reported with its path', () => {
    const { properties } = parseScene({ properties: { a: 1, b: '1', c: false, d: { number: 2 } } });
    assert.deepEqual(properties, { a: 1, b: '1', c: false, d: 2 });
    for (const [source, message] of [
        [{ properties: [] }, 'properties: must be an object, got a list'],
        [{ properties: { a: [1] } }, 'properties.a: must be a number, a string, true or false, got a list'],
        [{ properties: { a: NaN } }, 'properties.a: must be a finite number, got NaN'],
        [{ prefabs: { b: { lifetme: 1 } } }, 'prefabs.b.lifetme: unknown key; did you mean "lifetime"?'],
    ])
        assert.throws(() => parseScene(source), { code: 'invalidArgument', message });
});

test("the track times a player's lap, unless it took a short cut", async (t) => {
    const { client, world } = await pausedWorld(t, { builtinScene: 'track' }, { takeSeat: true });
    const visit = async (...places) => {
        for (const [x, y] of places) {
            await client.request('teleport', { body: 'car1', position: { x, y } });
            await client.request('step', { ticks: 30 });
        }
    };
    const [line, east, north, west] = [[0, -30], [160, 0], [-50, 30], [-150, 0]];
    await visit(line, east, west, line);
    assert.equal(world.seat.properties.laps, 0);
    await visit(east, north, west, line);
    assert.deepEqual([world.seat.properties.laps, world.seat.properties.best], [1, 2]);
    assert.deepEqual({ ...world.properties }, { holder: 'car1', record: 2 });
});
