// detent-client/predict, through a real server and a slow network.

import assert from 'node:assert/strict';
import { predict } from 'detent-client/predict';
import { ball, startRelay, startServer, startSlowNetwork, test, until } from '../support/servers.js';

const RUN = { targetVelocity: { velocity: { x: 4 } } };
const YARD = {
    prefabs: { bullet: ball('', { position: { x: 2 }, velocity: { x: 3 } }) },
    bodies: [ball('me', { seat: true }), ball('far', { position: { y: 50 } })],
};
const GUN = `function on.buttonPressed(event)
  world.spawnPrefab { prefab = "bullet", relativeTo = event.body, team = 2 }
end`;

/** A backend of the running world "lab", and a player in it, who is 100 ms away on the slow network. */
async function play(t, source = { scene: YARD }, startNetwork = startSlowNetwork) {
    const server = await startServer(t);
    const backend = await server.connect();
    await backend.request('createWorld', source, { world: 'lab' });
    const network = await startNetwork(t, server, '--delay', '100');
    const client = await network.connect();
    return { backend, network, client, world: await client.join('lab', { takeSeat: true }) };
}

/** Draws a frame after each snapshot, until the condition holds. */
function drawUntil(client, condition) {
    return until(client, () => (client.world.interpolate(), condition()));
}

/** The frame of a moment from now. No message can arrive meanwhile, so all that moves in it is predicted. */
function drawAhead(world, milliseconds = 80) {
    world.interpolate(performance.now() + milliseconds);
}

/** After a hitch, it also waits until the prediction is neither behind the snapshots nor near its horizon. */
function predictsSeat(client, prediction) {
    return drawUntil(client, () => {
        const { errors, lead } = prediction.stats;
        return prediction.bodies.has(client.world.seat) && errors > 3 && lead > 0 && lead < 0.4;
    });
}

async function assertInstant(client, prediction) {
    await predictsSeat(client, prediction);
    const { world } = client;
    const before = world.seat.pose.x;
    const seq = client.input(RUN);
    drawAhead(world);
    assert.ok(world.seat.pose.x > before + 1e-3);
    assert.equal(world.seat.velocity.x, 0);
    await until(client, () => world.lastInput === seq);
}

test('an input shows before the server has had it, and the server then agrees', async (t) => {
    const { client, world } = await play(t);
    const prediction = await predict(client);
    await assertInstant(client, prediction);
    await drawUntil(client, () => world.seat.velocity.x > 3.99 && prediction.stats.error < 1e-3);

    const tick = world.interpolate();
    assert.equal(world.seenTick, Math.min(tick, world.tick));
    assert.ok(prediction.tick > world.tick && world.seat.pose.x > world.seat.position.x);
    assert.deepEqual(world.shown.map(({ name }) => name), ['me', 'far']);
    assert.deepEqual([...prediction.bodies], [world.seat]);
    assert.equal(prediction.stats.inputs, 1);
    assert.ok(prediction.stats.roundTrip > 0.09);
});

test("a frame's time may be earlier than the last", async (t) => {
    const { client, world } = await play(t);
    const prediction = await predict(client);
    await assertInstant(client, prediction);
    drawAhead(world);
    const { tick } = prediction;
    world.interpolate(performance.now() - 10);
    assert.equal(prediction.tick, tick);
});

test("among hundreds of tiles, the engine's memory is never turned into text", async (t) => {
    const tiles = Array.from({ length: 300 }, (_, index) => ({
        type: 'static',
        position: { x: (index % 20) / 5 - 2, y: -1 - Math.floor(index / 20) / 5 },
        shapes: [{ box: { width: 0.1, height: 0.1 } }],
    }));
    const { client } = await play(t, { scene: { bodies: [ball('me', { seat: true }), ...tiles] } });
    const join = t.mock.method(Object.getPrototypeOf(Uint8Array.prototype), 'join', () => '');
    await assertInstant(client, await predict(client));
    assert.equal(join.mock.callCount(), 0);
});

test("a car's wheels steer at once", async (t) => {
    const { client, world } = await play(t, { builtinScene: 'track' });
    await predictsSeat(client, await predict(client));
    client.input({ drive: { steer: 1 } });
    drawAhead(world);
    assert.ok(world.seat.pose.wheels.some(({ steer }) => steer > 0.01));
    assert.ok(world.seat.vehicle.wheels.every(({ steer }) => steer === 0));
});

test("a predicted bullet is shown at once, and the server's takes its place", async (t) => {
    const { client, world } = await play(t, { scene: { ...YARD, rules: { source: GUN } } });
    const prediction = await predict(client);
    await predictsSeat(client, prediction);
    const replaced = [];
    prediction.on('replaced', (...pair) => replaced.push(pair));
    client.input({ buttons: 1 });
    const shot = prediction.spawn({ prefab: 'bullet', relativeTo: world.seat.id, team: 2 });
    client.input({ buttons: 0 });
    drawAhead(world);
    assert.ok(world.shown.includes(shot));
    assert.deepEqual([shot.prefab, shot.team, shot.definition.shapes.length], ['bullet', 2, 1]);

    await drawUntil(client, () => replaced.length > 0);
    const [[standIn, body]] = replaced;
    assert.equal(standIn, shot);
    assert.equal(body.prefab, 'bullet');
    assert.deepEqual(world.shown.filter(({ prefab }) => prefab), [body]);
});

test('a spawn that the server never makes goes away, and one that is not valid is refused', async (t) => {
    const { backend, client, world } = await play(t);
    const prediction = await predict(client);
    await predictsSeat(client, prediction);
    const shot = prediction.spawn({ prefab: 'bullet', position: { x: 5 }, velocity: {}, properties: { mine: true } });
    drawAhead(world);
    assert.ok(world.shown.includes(shot));
    assert.deepEqual([shot.pose.x, shot.position.x, shot.shownProperties.mine], [5, 5, true]);
    await drawUntil(client, () => !world.shown.includes(shot));

    assert.throws(() => prediction.spawn({ prefab: 'rocket' }), /rocket/);
    assert.throws(() => prediction.spawn({ prefb: 'bullet' }), { path: 'spawnPrefab.prefb' });
    await backend.request('pause', {}, { world: 'lab' });
    await drawUntil(client, () => world.paused);
    await client.request('ping');
    assert.equal(prediction.spawn({ prefab: 'bullet' }), undefined);
});

test('it can be asked for twice, stopped and started again', async (t) => {
    const { client, world } = await play(t);
    const [prediction, second] = await Promise.all([predict(client), predict(client)]);
    assert.equal(second, prediction);
    assert.equal(await predict(client), prediction);
    await predictsSeat(client, prediction);

    prediction.stop();
    prediction.stop();
    const seq = client.input({ targetAngle: { angle: 1 } });
    drawAhead(world);
    assert.deepEqual([world.seat.pose.angle, prediction.tick, prediction.bodies.size], [0, 0, 0]);
    assert.equal(prediction.spawn({ prefab: 'bullet' }), undefined);
    await until(client, () => world.lastInput === seq);

    assert.equal(await predict(client), prediction);
    await assertInstant(client, prediction);
});

test('it goes on after a reconnection, and in another world', async (t) => {
    const { backend, network, client } = await play(t, undefined, startRelay);
    const prediction = await predict(client);
    prediction.on('error', assert.fail);
    network.cut();
    await client.next('reconnected');
    await assertInstant(client, prediction);

    await backend.request('createWorld', { scene: YARD }, { world: 'other' });
    await client.leave();
    await client.join('other');
    client.world.interpolate();
    assert.equal(prediction.tick, 0);
    await client.leave();
    await client.join('other', { takeSeat: true });
    await assertInstant(client, prediction);
});

test('it is ready in a paused world, and predicts once that runs', async (t) => {
    const { backend, client, world } = await play(t, { scene: YARD, paused: true });
    const prediction = await predict(client);
    world.interpolate();
    assert.equal(prediction.tick, 0);
    await backend.request('resume', {}, { world: 'lab' });
    await assertInstant(client, prediction);
});

test('it says why it cannot start', async (t) => {
    const client = await (await startServer(t, '--scene', 'arena')).connect();
    await assert.rejects(predict(client), { code: 'wrongState', message: /join a world/ });
    await client.join('arena');
    await assert.rejects(predict(client), { code: 'wrongState', message: /only a player/ });
    await client.leave();
    await client.join('arena', { takeSeat: true });

    const { capabilities } = client.welcome;
    client.welcome.capabilities = capabilities.filter((name) => name !== 'predict');
    await assert.rejects(predict(client), { code: 'unsupported', message: /too old/ });
    client.welcome.capabilities = capabilities;

    const starting = predict(client);
    client.close();
    await assert.rejects(starting, { code: 'closed' });
});

test('after a trap the world is interpolated, and prediction can start afresh', async (t) => {
    const { instantiate } = WebAssembly;
    let isBroken = false;
    t.after(() => (WebAssembly.instantiate = instantiate));
    WebAssembly.instantiate = async (...args) => {
        const { exports } = await instantiate(...args);
        return { exports: { ...exports, show: (self, now) => exports.show(isBroken ? -16 : self, now) } };
    };
    const { client, world } = await play(t);
    const prediction = await predict(client);
    const errors = [];
    prediction.on('error', (error) => errors.push(error.message));
    isBroken = true;
    client.input({ targetAngle: { angle: 1 } });
    await drawUntil(client, () => world.seat.pose.angle > 0.5);
    assert.equal(errors.length, 1);
    assert.match(errors[0], /the predictor has failed: .*out of bounds/);

    isBroken = false;
    await assertInstant(client, await predict(client));
});
