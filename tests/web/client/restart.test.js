// Checkpoints, and servers that are restarted on the same port and data folder.

import assert from 'node:assert/strict';
import { ball, startDurableServer, startServer, test, until } from '../support/servers.js';

const lab = { world: 'lab' };
const scene = { bodies: [ball('hero', { seat: true }), ball('crate', { position: { y: 5 } })] };

async function game(t) {
    const server = await startDurableServer(t);
    const client = await server.connect();
    await client.request('createWorld', { scene }, lab);
    const world = await client.join('lab', { takeSeat: true });
    const restores = [];
    client.on('worldRestored', ({ restores: count, restoredTick }) => restores.push({ count, restoredTick }));

    const restart = async (signal) => (await Promise.all([client.next('reconnected'), server.restart(signal)]))[0];
    const runAt = async (x) => {
        const input = client.input({ targetVelocity: { velocity: { x } } });
        await until(client, () => world.lastInput === input && world.seat.velocity.x === x);
    };
    return { server, client, world, restores, restart, runAt };
}

test('a player resumes where a stopped server left off', async (t) => {
    const { world, restores, restart, runAt } = await game(t);
    const { player, seat } = world;
    await runAt(2);
    const { tick } = world;
    assert.deepEqual(await restart('SIGTERM'), { resumed: true, error: undefined });
    assert.deepEqual(restores, [{ count: 1, restoredTick: world.restoredTick }]);
    assert.ok(world.restoredTick >= tick);
    assert.equal(world.player.id, player.id);
    assert.equal(world.seat, seat);
    assert.equal(world.lastInput, 0);
    await runAt(-2);
});

test('after a crash the mirror and the picture go back with the world', async (t) => {
    const AHEAD = 36_000; // ticks: more than the server could catch up on while the test waits
    const { client, world, restores, restart, runAt } = await game(t);
    await restart('SIGTERM');
    const { restoredTick, seat } = world;
    await client.request('pause');
    await client.request('destroyBody', { body: 'crate' });
    await client.request('spawn', ball('later', { position: { y: -5 } }));
    await client.request('teleport', { body: 'hero', position: { x: -100 } });
    await client.request('step', { ticks: AHEAD });
    await client.request('resume');
    await runAt(-1);
    assert.ok(world.interpolate() >= AHEAD);

    assert.equal((await restart('SIGKILL')).resumed, true);
    assert.deepEqual(restores.at(-1), { count: 2, restoredTick });
    assert.deepEqual([...world.bodies.values()].map(({ name }) => name), ['hero', 'crate']);
    assert.equal(world.lastInput, 0);
    assert.ok(world.interpolate() <= world.tick && world.tick < AHEAD);
    assert.equal(seat.pose.x, 0);

    await runAt(2);
    const movingFrom = world.tick;
    await until(client, () => world.interpolate() > movingFrom + 12);
    const behind = (world.tick - world.interpolate()) / world.tickRate;
    assert.ok(behind >= 0 && Math.abs(seat.pose.x - (seat.position.x - 2 * behind)) < 0.02);
});

test('a player that is newer than the checkpoint joins afresh', async (t) => {
    const { world, restores, restart, runAt } = await game(t);
    assert.deepEqual(await restart('SIGKILL'), { resumed: false, error: undefined });
    assert.deepEqual(restores, [{ count: 1, restoredTick: 0 }]);
    assert.equal(world.seat.name, 'hero');
    await runAt(1);
});

test('a checkpoint carries a world and its players to another server', async (t) => {
    const { client, world } = await game(t);
    const { checkpoint, tick } = await client.request('saveWorld');
    const other = await (await startServer(t)).connect();
    await assert.rejects(other.request('createWorld', { checkpoint: checkpoint.subarray(0, -1) }), {
        code: 'invalidArgument',
        path: 'createWorld.checkpoint',
    });
    const { created } = await other.request('createWorld', { checkpoint });
    assert.deepEqual([created.name, created.restores, created.restoredTick], ['lab', 1, tick]);
    assert.equal((await other.join('lab', { resumeToken: world.resumeToken })).seat.name, 'hero');
});
