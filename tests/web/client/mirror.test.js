import assert from 'node:assert/strict';
import { ball, LEVEL, pausedWorld, test } from '../support/servers.js';

const names = (bodies) => bodies.map(({ name }) => name);

function assertNear(actual, expected, step, what) {
    assert.ok(Math.abs(actual - expected) <= step / 2 + 1e-4, `${what}: ${actual} is not ${expected}`);
}

function assertSameAngle(actual, expected, what) {
    assertNear(Math.asin(Math.sin((actual - expected) / 2)) * 2, 0, (2 * Math.PI) / 4096, what);
}

function assertSameVehicle(rounded, exact, name) {
    for (const key of ['body', 'gear', 'targetGear', 'automatic']) assert.equal(rounded[key], exact[key], key);
    assertNear(rounded.engineSpeed, exact.engineSpeed, 1 / 64, name);
    assert.equal(rounded.wheels.length, exact.wheels.length);
    rounded.wheels.forEach((wheel, i) => {
        for (const key of ['x', 'y', 'jounce']) assertNear(wheel[key], exact.wheels[i][key], 1 / 512, key);
        for (const key of ['steer', 'roll']) assertSameAngle(wheel[key], exact.wheels[i][key], key);
        assert.equal(wheel.grounded, exact.wheels[i].grounded);
    });
}

function assertSameWorld(compact, plain) {
    assert.equal(compact.tick, plain.tick);
    assert.deepEqual([...compact.bodies.keys()], [...plain.bodies.keys()]);
    for (const exact of plain.bodies.values()) {
        const rounded = compact.body(exact.id);
        for (const axis of 'xy') {
            assertNear(rounded.position[axis], exact.position[axis], 1 / 512, exact.name);
            assertNear(rounded.velocity[axis], exact.velocity[axis], 1 / 64, exact.name);
        }
        assertSameAngle(rounded.angle, exact.angle, exact.name);
        assertNear(rounded.angularVelocity, exact.angularVelocity, 1 / 64, exact.name);
        assert.equal(rounded.asleep, exact.asleep, exact.name);
        if (exact.vehicleDefinition) assertSameVehicle(rounded.vehicle, exact.vehicle, exact.name);
    }
}

for (const [builtinScene, mover, name, command] of [
    ['playground', 'hero', 'setTargetVelocity', { velocity: { x: 4 }, axes: 'x' }],
    ['track', 'car1', 'drive', { throttle: 1, steer: 0.3 }],
    ['hills', 'car1', 'drive', { throttle: 1 }],
]) {
    test(`a compact mirror of ${builtinScene} stays within half a step of a plain one`, async (t) => {
        const { server, client, world } = await pausedWorld(t, { builtinScene });
        const witness = await server.connect();
        const plain = await witness.join('lab', { compact: false });
        const start = plain.body(mover).position.x;
        await client.request(name, { body: mover, ...command });
        for (let round = 0; round < 40; round++) {
            await client.request('step', { ticks: 1 + (round % 9) });
            await witness.request('explain', { body: mover }); // Its reply follows the step's snapshot.
            assertSameWorld(world, plain);
        }
        assert.ok(Math.abs(plain.body(mover).position.x - start) > 1);
    });
}

test('a plain mirror has the state and the definition that a body was given', async (t) => {
    const state = { position: { x: 1.5, y: -2 }, angle: 0.25, velocity: { x: 3, y: 4 }, angularVelocity: -5 };
    const bodies = [ball('a', { ...state, type: 'kinematic', userData: 'é' })];
    const { world } = await pausedWorld(t, { scene: { bodies } }, { compact: false });
    const { position, angle, velocity, angularVelocity, definition } = world.body('a');
    assert.deepEqual({ position, angle, velocity, angularVelocity }, state);
    const { type, userData, shapes } = definition;
    assert.deepEqual([type, userData, shapes[0].circle.radius], ['kinematic', 'é', 0.5]);
});

test('snapshots say which bodies appeared, left, were destroyed or were redefined', async (t) => {
    const bodies = [ball('near'), ball('far', { position: { x: 50 } })];
    const interest = { area: { center: {}, width: 10, height: 10 } };
    const { client, world } = await pausedWorld(t, { scene: { bodies } }, { interest });
    const log = [];
    client.on('snapshot', (changes) => {
        for (const [what, list] of Object.entries(changes)) log.push(...names(list).map((name) => `${name} ${what}`));
    });
    assert.deepEqual(names([...world.bodies.values()]), ['near']);

    await client.request('teleport', { body: 'far', position: { x: 3 } });
    await client.request('teleport', { body: 'near', position: { x: -50 } });
    const far = world.body('far');
    await client.request('updateBody', { body: 'far', density: 4 });
    assertNear(far.mass, Math.PI, 0, 'mass');
    await client.request('setInterest', {});
    assert.equal(world.body('far'), far);
    await client.request('destroyBody', { body: 'far' });
    assert.deepEqual(log, ['far appeared', 'near left', 'far redefined', 'near appeared', 'far destroyed']);
    assert.equal(world.body('far'), undefined);
});

test('joints and pendulums come and go', async (t) => {
    const bodies = [ball('a'), ball('b', { position: { x: 2 } }), ball('bob', { position: { x: 9 } })];
    const { client, world } = await pausedWorld(t, { scene: { bodies, gravity: { y: -10 } } });
    const { jointId } = await client.request('createJoint', { bodyA: 'a', bodyB: 'b', weld: {} });
    assert.deepEqual([world.joints.get(jointId).bodyA, world.joints.get(jointId).bodyB], [1, 2]);

    await client.request('createPendulum', { body: 'bob', anchor: { x: 9, y: 3 }, amplitude: 0.5, mode: 'driven' });
    await client.request('setPendulumAmplitude', { body: 'bob', amplitude: 0.25 });
    assert.deepEqual([...world.pendulums.values()].map(({ mode, amplitude }) => [mode, amplitude]), [['driven', 0.25]]);

    await client.request('batch', { commands: [{ destroyBody: { body: 'a' } }, { destroyPendulum: { body: 'bob' } }] });
    assert.deepEqual([world.joints.size, world.pendulums.size], [0, 0]);
});

test("a player's seat follows what it is given", async (t) => {
    const { server, client, world } = await pausedWorld(t, { scene: { bodies: [ball('a')] } }, { asPlayer: true });
    const backend = await server.connect();
    const give = async (player) => {
        const changed = client.next('playerChanged');
        await backend.request('giveBody', { body: 'a', player }, { world: 'lab' });
        await changed;
    };
    assert.equal(world.seat, undefined);
    await give(world.player.id);
    assert.equal(world.seat.name, 'a');
    await give(0);
    assert.equal(world.seat, undefined);
});

for (const compact of [true, false]) {
    test(`a ${compact ? 'compact' : 'plain'} mirror follows a character onto a ledge`, async (t) => {
        const { client, world } = await pausedWorld(t, { scene: LEVEL }, { takeSeat: true, allEvents: true, compact });
        const [hero, floor, ledge] = ['hero', 'floor', 'ledge'].map((name) => world.body(name));
        await client.request('step', { ticks: 30 });
        assert.deepEqual(hero.character, { body: hero.id, grounded: true, ground: floor.id });
        assert.equal(floor.character, undefined);

        const events = [client.next('jumped'), client.next('landed')];
        client.input({ walk: { speed: 2, jump: true } });
        await client.request('step', { ticks: 10 });
        assert.deepEqual(hero.character, { body: hero.id, grounded: false, ground: 0 });
        await client.request('step', { ticks: 90 });
        assert.deepEqual(hero.character, { body: hero.id, grounded: true, ground: ledge.id });
        assert.deepEqual((await Promise.all(events)).map(({ ground }) => ground), [floor.id, ledge.id]);
        assertNear(hero.velocity.x, 2, 0.1, 'speed');
    });
}
