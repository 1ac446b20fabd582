import assert from 'node:assert/strict';
import { ball, startRelay, startServer, test, until } from '../support/servers.js';

const lab = { world: 'lab' };
const scene = {
    bodies: [ball('hero', { seat: true }), ball('near', { position: { x: 3 } }), ball('far', { position: { x: 50 } })],
    vehicles: [{ name: 'car', position: { y: 4 } }],
};

/** A player behind a relay, and a backend with a connection of its own. */
async function game(t, { options = [], clientOptions } = {}) {
    const server = await startServer(t, ...options);
    const relay = await startRelay(t, server);
    const backend = await server.connect();
    await backend.request('createWorld', { scene }, lab);
    const client = await relay.connect(clientOptions);
    const world = await client.join('lab', { takeSeat: true });

    /** Keeps the client away while something happens. */
    const outage = async (meanwhile) => {
        relay.server = undefined;
        relay.cut();
        await client.next('state');
        await meanwhile?.();
        relay.server ??= server;
        return client.next('reconnected');
    };
    return { server, relay, backend, client, world, outage };
}

test('a player resumes with its place, interest, subscription and telemetry', async (t) => {
    const { backend, client, world, outage } = await game(t);
    const interest = { area: { width: 20, height: 20 } };
    await client.request('setInterest', interest);
    interest.area.width = 1000; // The client must have kept its own copy.
    await until(client, () => !world.body('far'));
    await client.request('subscribe', { topics: ['contacts'] });
    await client.request('subscribeTelemetry', { body: 'car' });
    const { player, seat } = world;
    const log = [];
    client.on('state', (state, error) => log.push([state, error?.code]));
    client.on('worldRestored', () => log.push('restored'));
    client.on('snapshot', ({ left }) => log.push(...left.map(({ name }) => name)));

    const outcome = await outage(async () => {
        assert.equal(client.input({ targetAngle: { angle: 1 } }), 0);
        await assert.rejects(client.request('pause'), { code: 'notConnected' });
        await backend.request('destroyBody', { body: 'near' }, lab);
    });
    assert.deepEqual(outcome, { resumed: true, error: undefined });
    assert.deepEqual(log, [['reconnecting', 'disconnected'], 'near', ['connected', undefined]]);
    assert.equal(client.world, world);
    assert.equal(world.seat, seat);
    assert.equal(world.player.id, player.id);
    assert.equal(world.body('far'), undefined);
    assert.equal((await client.next('telemetry')).body, world.body('car').id);

    const contact = client.next('contact');
    await backend.request('spawn', ball('bullet', { position: { x: -2 }, velocity: { x: 10 } }), lab);
    assert.equal((await contact).bodyA, seat.id);
});

test('a subscription that allEvents added to is restored with both', async (t) => {
    const { backend, client, outage } = await game(t);
    await client.leave();
    await client.request('subscribe', { topics: ['contacts'] }, lab);
    await client.join('lab', { allEvents: true });
    await outage();
    const both = Promise.all([client.next('contact'), client.next('reached')]);
    await backend.request('setTargetAngle', { body: 'far', angle: 0.5 }, lab);
    await backend.request('spawn', ball('bullet', { position: { x: -2 }, velocity: { x: 10 } }), lab);
    await both;
});

test('what was cancelled or refused is not restored', async (t) => {
    const { backend, client, world, outage } = await game(t);
    await client.request('subscribeTelemetry', { body: 'car' });
    await client.request('subscribeTelemetry', { body: world.body('car').id, cancel: true });
    await client.request('subscribe', { topics: ['targets'] });
    await client.request('unsubscribe');
    await assert.rejects(client.request('setInterest', { snapshotRate: 1000 }), { code: 'invalidArgument' });
    assert.equal((await outage()).resumed, true);

    const heard = [];
    client.on('telemetry', (telemetry) => heard.push(telemetry));
    client.on('event', (event) => heard.push(event));
    await Promise.all([backend.next('reached'), backend.request('setTargetAngle', { body: 'near', angle: 0.5 }, lab)]);
    const { tick } = await backend.request('explain', { body: 'near' }, lab);
    await until(client, () => world.tick > tick);
    assert.deepEqual(heard, []);
});

test('a command whose answer is lost is rejected, and takes effect once', async (t) => {
    const { relay, backend, client, world, outage } = await game(t);
    await backend.join('lab');
    relay.muteServer();
    const spawning = client.request('spawn', ball('', { position: { y: -9 } }));
    const rejected = assert.rejects(spawning, { code: 'interrupted' });
    await until(backend, () => backend.world.bodies.size === 5);
    await outage();
    await rejected;
    assert.equal((await client.request('spawn', ball('', { position: { y: -19 } }))).bodyId, 6);
    assert.ok(world.body(5));
});

test('a player whose place has gone joins afresh', async (t) => {
    const { backend, world, outage } = await game(t, { options: ['--grace', '0'] });
    const before = world.player.id;
    await backend.request('subscribe', { topics: ['players'] }, lab);
    const left = backend.next('playerLeft');
    assert.deepEqual(await outage(() => left), { resumed: false, error: undefined });
    assert.notEqual(world.player.id, before);
    assert.equal(world.seat.name, 'hero');
});

test('a player resumes although the body that its area followed has gone', async (t) => {
    const { backend, client, outage } = await game(t);
    await client.request('setInterest', { area: { follow: 'near', width: 20, height: 20 } });
    assert.equal((await outage(() => backend.request('destroyBody', { body: 'near' }, lab))).resumed, true);
});

test('a world that ended meanwhile is reported', async (t) => {
    const { backend, client, outage } = await game(t);
    const destroyed = client.next('worldDestroyed', (_, event) => event.world === 'lab');
    const { error } = await outage(() => backend.request('destroyWorld', {}, lab));
    await destroyed;
    assert.deepEqual([error.code, client.state, client.world], ['unknownWorld', 'connected', undefined]);
});

test('a client comes back to a server that has restarted', async (t) => {
    const { server, relay, client, world } = await game(t);
    const successor = await startServer(t);
    const bodies = [ball('heir', { seat: true })];
    await (await successor.connect()).request('createWorld', { scene: { bodies } }, lab);
    relay.server = successor;
    const lost = client.next('state', (_, error) => error?.code === 'shuttingDown');
    await Promise.all([lost, client.next('reconnected'), server.stop()]);
    assert.deepEqual([world.seat.name, world.bodies.size, world.body('hero')], ['heir', 1, undefined]);
});

test('a silent server is given up, and the place resumed', async (t) => {
    const { relay, client } = await game(t, { options: ['--idle-timeout', '1'] });
    relay.muteServer();
    await client.next('state');
    assert.match(client.error.message, /fallen silent/);
    assert.equal((await client.next('reconnected')).resumed, true);
});

test("a client whose timers do not run, as in a hidden tab, lives on the server's heartbeats", async (t) => {
    const server = await startServer(t, '--idle-timeout', '1', '--scene', 'empty');
    const { setInterval } = globalThis;
    globalThis.setInterval = () => undefined;
    const client = await server.connect({ reconnectTimeout: 0 }).finally(() => (globalThis.setInterval = setInterval));
    const world = await client.join('empty');
    const later = world.tick + 2 * world.tickRate;
    await until(client, () => world.tick > later);
});

test('a step that outlasts the idle timeout does not lose the connection', async (t) => {
    const server = await startServer(t, '--idle-timeout', '1', '--max-step', '4000000000');
    const client = await server.connect({ reconnectTimeout: 0 });
    const spinner = (_, x) => ball('', { position: { x: 2 * x }, angularVelocity: 1 });
    await client.request('createWorld', { scene: { bodies: Array.from({ length: 500 }, spinner) }, paused: true }, lab);
    for (let ticks = 500, took = 0; took < 1500; ticks *= 2) {
        const start = performance.now();
        await client.request('step', { ticks }, lab);
        took = performance.now() - start;
    }
});

test('a client gives up at its reconnectTimeout', async (t) => {
    const { relay, client } = await game(t, { clientOptions: { reconnectTimeout: 0.5 } });
    relay.server = undefined;
    relay.cut();
    await client.next('state', (state) => state === 'closed');
    assert.equal(client.error.code, 'unreachable');
    assert.ok(relay.attempts >= 2 && relay.attempts <= 7, `${relay.attempts} attempts`);
});

test('a kicked player stays out', async (t) => {
    const { backend, client, world } = await game(t);
    const kick = backend.request('kick', { player: world.player.id, reason: 'no running' }, lab);
    assert.equal(await client.next('state'), 'closed');
    assert.equal(client.error.code, 'kicked');
    assert.match(client.error.message, /no running/);
    await kick;
});

test('a replaced player does not take its place back', async (t) => {
    const { server, client, world } = await game(t);
    const state = client.next('state');
    const heir = await (await server.connect()).join('lab', { resumeToken: world.resumeToken });
    assert.deepEqual([await state, client.error.code, heir.player.id], ['closed', 'replaced', world.player.id]);
});
