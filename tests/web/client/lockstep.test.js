import assert from 'node:assert/strict';
import { ball, startRelay, startServer, test } from '../support/servers.js';

const floor = { type: 'static', shapes: [{ segment: { a: { x: -20, y: -1 }, b: { x: 20, y: -1 } } }] };
const scene = { gravity: { y: -30 }, bodies: [ball('ball', { seat: true }), floor] };
const patient = { turnTimeout: 3600 };

const create = (client, world) => client.request('createWorld', { scene, paused: true }, { world });

test('a backend that steps its own worlds plays the same match in each', async (t) => {
    const client = await (await startServer(t, '--workers', '2')).connect();
    const worlds = ['a', 'b', 'c', 'd'];
    let kicks = 0;
    const referee = async ({ world, tick, events }) => {
        if (!events.some((event) => event.contact)) return;
        const { state } = await client.request('getState', {}, { world });
        assert.equal(state.tick, tick);
        await client.request('applyImpulse', { body: 'ball', impulse: { x: tick / 1000, y: 2 } }, { world });
        kicks++;
    };
    for (const world of [...worlds, 'alone']) await create(client, world);
    for (const world of worlds) await client.lockstep(world, referee, patient);

    const [missing, alone, ...played] = await client.stepWorlds(['none', 'alone', ...worlds], 90);
    assert.equal(missing.reason.code, 'unknownWorld');
    const hashes = new Set(played.map(({ value }) => value.stepped.stateHash));
    assert.equal(hashes.size, 1);
    assert.ok(!hashes.has(alone.value.stepped.stateHash));
    assert.ok(kicks > worlds.length);
});

test('a handler gets what came between steps, and a current mirror, until it is stopped', async (t) => {
    const server = await startServer(t);
    const [client, player] = [await server.connect(), await server.connect()];
    await create(client, 'lab');
    const world = await client.join('lab');
    const seen = [];
    const note = ({ tick, repeat, events }) => seen.push([tick, world.tick, repeat, events.length]);
    const stop = await client.lockstep('lab', note, { ...patient, topics: ['players'] });
    await client.step('lab');
    await player.join('lab', { takeSeat: true });
    await player.request('step');
    await stop();
    await client.request('step');
    assert.deepEqual(seen, [
        [0, 0, false, 0],
        [1, 1, false, 0],
        [1, 1, true, 1],
        [2, 2, false, 0],
    ]);
});

test('what a handler throws fails the step', async (t) => {
    const client = await (await startServer(t)).connect();
    await create(client, 'lab');
    await client.lockstep('lab', async ({ tick }) => assert.notEqual(tick, 2, 'offside \ud83d'), patient);
    await assert.rejects(client.step('lab', 9), { code: 'backendFailed', message: /at tick 2: .*offside/ });
    assert.equal((await client.step('lab')).tick, 3);
});

test('a running world does not wait, and the turns that pile up are merged', async (t) => {
    const client = await (await startServer(t)).connect();
    await create(client, 'lab');
    const landed = client.next('contact').then(() => client.next('turn'));
    const turns = [];
    let done;
    const second = new Promise((resolve) => (done = resolve));
    await client.lockstep('lab', (turn) => (turns.push(turn) === 1 ? landed : done()));
    await client.request('resume', {}, { world: 'lab' });
    await second;
    assert.deepEqual([turns[0].tick, turns[0].waiting], [1, false]);
    assert.ok(turns[1].tick > 2 && turns[1].events.some((event) => event.contact));
});

test('a backend is waited for again after it reconnects', async (t) => {
    const server = await startServer(t);
    const relay = await startRelay(t, server);
    const [backend, tester] = [await relay.connect(), await server.connect()];
    await create(tester, 'lab');
    const ticks = [];
    await backend.lockstep('lab', ({ tick }) => ticks.push(tick), patient);
    relay.cut();
    await backend.next('reconnected');
    await assert.rejects(tester.step('lab'), { code: 'backendLost' });
    await tester.step('lab', 2);
    assert.deepEqual(ticks, [0, 1, 2]);
});
