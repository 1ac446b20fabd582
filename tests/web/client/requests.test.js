import assert from 'node:assert/strict';
import { Client, connect, DetentError } from 'detent-client';
import { ball, pausedWorld, startRelay, startServer, stopClock, test } from '../support/servers.js';

const worldOf = (t, bodies, joining) => pausedWorld(t, { scene: { bodies } }, joining);

test('a client goes from connecting to connected to closed', async (t) => {
    const server = await startServer(t);
    const client = new Client(`http://${server.address}`);
    const states = [client.state];
    client.on('state', (state) => states.push(state));
    await assert.rejects(client.request('listWorlds'), { code: 'notConnected' });
    await client.ready();
    assert.equal(client.welcome.role, 'backend');

    const unanswered = client.request('listWorlds');
    const awaited = client.next('contact');
    client.close();
    await assert.rejects(unanswered, { code: 'interrupted' });
    await assert.rejects(awaited, { code: 'closed' });
    await assert.rejects(client.ready(), { code: 'closed' });
    assert.deepEqual(states, ['connecting', 'connected', 'closed']);
});

test('a server has its requests and its features, and no misspelt one', async (t) => {
    const client = new Client((await startServer(t)).address);
    t.after(() => client.close());
    assert.equal(client.hasCapability('ping'), false);
    await client.ready();
    const names = ['setTargetAngle', 'capabilities', 'set_target_angle', 'atTick'];
    assert.deepEqual(names.map((name) => client.hasCapability(name)), [true, true, false, false]);
});

test('a server that lists no capabilities has just the requests of the first release', async (t) => {
    const client = await (await startServer(t)).connect();
    const listed = client.welcome.capabilities.splice(0); // What is left is a welcome as 0.1.0 sends it.
    const kept = [...listed, 'seq', 'world', 'atTick'].filter((name) => client.hasCapability(name));
    assert.equal(kept.length, 46);
    assert.ok(kept.includes('hello') && kept.includes('saveWorld') && !kept.includes('capabilities'));
});

test('the first connection is tried once', async (t) => {
    const relay = await startRelay(t, undefined);
    await assert.rejects(connect(relay.address), { code: 'unreachable' });
    assert.equal(relay.attempts, 1);
});

test('a connection that never opens times out', async () => {
    const createSocket = () => ({ addEventListener() {}, close() {} });
    const connecting = connect('127.0.0.1:1', { createSocket, connectTimeout: 0.01 });
    await assert.rejects(connecting, { code: 'unreachable', message: /did not answer within 0.01 s/ });
});

test('requests sent together each get their own reply', async (t) => {
    const { client, world } = await worldOf(t, []);
    const names = Array.from({ length: 50 }, (_, i) => `ball${i}`);
    const replies = await Promise.all(names.map((name, x) => client.request('spawn', ball(name, { position: { x } }))));
    assert.deepEqual(replies.map(({ bodyId }) => world.body(bodyId).name), names);

    const { hits } = await client.request('query', { point: { x: 7 } });
    assert.deepEqual(hits.hits.map(({ name }) => name), ['ball7']);
});

test('a refusal has its code and path, and leaves the connection open', async (t) => {
    const { client } = await worldOf(t, []);
    await assert.rejects(client.request('spawn', { shapes: [{ circle: { radius: -1 } }] }), (error) => {
        assert.ok(error instanceof DetentError);
        assert.deepEqual([error.code, error.path], ['invalidArgument', 'spawn.shapes[0].circle.radius']);
        return true;
    });
    await assert.rejects(client.request('destroyBody', { body: 'nobody' }), { code: 'unknownBody' });
    await assert.rejects(client.request('teleport', { body: 1, angle: NaN }), { path: 'teleport.angle' });
    assert.equal((await client.request('step', { ticks: 3 })).tick, 3);
});

test('a refused join leaves the client where it was', async (t) => {
    const { client, world } = await worldOf(t, [ball('a')]);
    await assert.rejects(client.join('lab'), { code: 'wrongState' });
    await client.request('teleport', { body: 'a', position: { x: 2 } });
    assert.equal(client.world, world);
    assert.equal(world.body('a').position.x, 2);
});

test('leaving and joining need not wait for each other', async (t) => {
    const { client } = await worldOf(t, [ball('a')]);
    await client.request('createWorld', { scene: { bodies: [ball('b')] } }, { world: 'other' });
    const [, other] = await Promise.all([client.leave(), client.join('other')]);
    assert.deepEqual([other.name, other.body(1).name, other.body('a')], ['other', 'b', undefined]);
});

test("an event carries its command's seq", async (t) => {
    const { client } = await worldOf(t, [ball('a')]);
    const events = [];
    client.on('reached', (detail, { seq }) => events.push([detail, seq]));
    client.on('commandFailed', ({ code }, { seq, tick }) => events.push([code, seq, tick]));
    const doomed = await client.request('destroyBody', { body: 'nobody' }, { atTick: 2 });
    const turn = await client.request('setTargetAngle', { body: 'a', angle: 1 });
    await client.request('step', { ticks: 60 });
    assert.deepEqual(events, [
        ['unknownBody', doomed.seq, 2],
        [{ body: 1, target: 'angular' }, turn.seq],
    ]);
});

test('a cast finds a wall, and a blast throws a ball at it and back', async (t) => {
    const far = { circle: { radius: 1, center: { y: 50 } } };
    const wall = { type: 'static', position: { x: 3 }, shapes: [far, { box: { width: 1, height: 9 }, restitution: 1 }] };
    const { client } = await worldOf(t, [ball('shot'), wall]);
    const cast = { shape: { circle: { radius: 1 } }, to: { x: 9 } };
    const [hit] = (await client.request('query', { cast, ignore: ['shot'] })).hits.hits;
    assert.deepEqual([hit.body, hit.distance, hit.point.x, hit.normal.x], [2, 1.5, 2.5, -1]);

    await client.request('subscribe', { topics: ['contacts'] });
    const events = [];
    client.on('contact', (contact) => events.push(contact));
    client.on('contactEnded', (ended) => events.push(ended));
    await client.request('applyRadialImpulse', { center: { x: -2 }, radius: 9, impulse: 9, falloff: 'none' });
    await client.request('step', { ticks: 60 });
    assert.equal(events[0].shapeB, 1);
    assert.deepEqual(events.slice(1), [{ bodyA: 1, bodyB: 2, shapeA: 0, shapeB: 1, impulse: events[0].impulse }]);
});

test('creating a world warns of a mass ratio that it cannot hold', async (t) => {
    const client = await (await startServer(t)).connect();
    const safe = { name: 'safe', position: { y: 1 }, shapes: [{ circle: { radius: 0.5 }, density: 1e4 }] };
    const scene = { gravity: { y: -9.8 }, bodies: [ball('egg'), safe] };
    const { created } = await client.request('createWorld', { scene }, { world: 'pile' });
    assert.match(created.warnings.join(), /^body "safe" is \d+ times as heavy as body "egg"/);
});

test('an input steers the seat, and a bad one is reported', async (t) => {
    const { client, world } = await worldOf(t, [ball('hero', { seat: true })], { takeSeat: true });
    const seq = client.input({ targetVelocity: { velocity: { x: 3 } } });
    await client.request('step', { ticks: 30 });
    assert.equal(world.lastInput, seq);
    assert.deepEqual(world.seat.velocity, { x: 3, y: 0 });

    const bad = client.input({ targetAngle: { angle: 0, maxSpeed: -1 } });
    const error = await client.next('inputRefused', (_, refused) => refused === bad);
    assert.equal(error.path, 'input.targetAngle.maxSpeed');
});

test('bytes reach a player unchanged', async (t) => {
    const { server, client, world } = await worldOf(t, [], { asPlayer: true });
    const backend = await server.connect();
    const told = client.next('message');
    await backend.request('tellPlayer', { player: world.player.id, data: Uint8Array.of(0, 255, 7) }, { world: 'lab' });
    assert.deepEqual([...(await told).data], [0, 255, 7]);
});

test('a destroyed world is left', async (t) => {
    const { client } = await worldOf(t, []);
    await Promise.all([client.next('worldDestroyed'), client.request('destroyWorld')]);
    assert.equal(client.world, undefined);
});

test('stats give the round trip, and show that compact state is the default', async (t) => {
    const server = await startServer(t);
    const began = performance.now();
    const [compact, plain] = [await server.connect(), await server.connect()];
    const bodies = Array.from({ length: 100 }, (_, y) => ball('', { position: { y: 2 * y }, velocity: { x: 1 } }));
    await compact.request('createWorld', { scene: { bodies }, paused: true }, { world: 'lab' });
    await Promise.all([compact.join('lab'), plain.join('lab', { compact: false })]);
    const { roundTrip } = plain.stats;
    assert.ok(roundTrip > 0 && roundTrip < (performance.now() - began) / 1000, `${roundTrip} s`);

    // 1.5 s of snapshots, by when the definitions have left the count.
    const advanceClock = stopClock(t);
    for (let i = 0; i < 30; i++) {
        await Promise.all([compact.next('snapshot'), plain.request('step', { ticks: 3 })]);
        advanceClock(50);
    }
    const { bytesInPerSecond } = plain.stats;
    const expected = 100 * 25 * 20; // bodies, bytes for each, snapshots
    assert.ok(bytesInPerSecond > expected && bytesInPerSecond < 1.1 * expected, `${bytesInPerSecond} B/s`);
    assert.ok(compact.stats.bytesInPerSecond < bytesInPerSecond / 5);
});

test('a join asks for the newest compact format, unless it is told not to or the server is too old', async (t) => {
    const server = await startServer(t);
    const clients = [await server.connect(), await server.connect(), await server.connect()];
    const [newest, first, ofOldServer] = clients;
    ofOldServer.welcome.capabilities.splice(0);
    const bodies = Array.from({ length: 200 }, (_, y) => ball('', { position: { y: 2 * y }, velocity: { x: 1 } }));
    await newest.request('createWorld', { scene: { bodies }, paused: true }, { world: 'lab' });
    await Promise.all([newest.join('lab'), first.join('lab', { compactVersion: 1 }), ofOldServer.join('lab')]);

    const advanceClock = stopClock(t);
    for (let i = 0; i < 30; i++) {
        await Promise.all([...clients.map((client) => client.next('snapshot')), first.request('step', { ticks: 3 })]);
        advanceClock(50);
    }
    for (const other of [first, ofOldServer]) {
        assert.deepEqual(newest.world.body(200).position, other.world.body(200).position);
        assert.ok(newest.stats.bytesInPerSecond < other.stats.bytesInPerSecond / 2);
    }
});
