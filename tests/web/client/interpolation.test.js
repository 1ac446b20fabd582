import assert from 'node:assert/strict';
import { ball, GAME, startServer, stopClock, test, until } from '../support/servers.js';

const FRAMES_PER_SNAPSHOT = 10;

/** Balls that never meet, each moving along x at 1 m/s. */
function drifters(length) {
    const motion = { velocity: { x: 1 }, angularVelocity: 1 };
    return Array.from({ length }, (_, i) => ball('', { position: { x: 2 * (i % 50), y: i / 25 }, ...motion }));
}

async function watch(t, scene, joining) {
    const client = await (await startServer(t)).connect();
    await client.request('createWorld', { scene, paused: true }, { world: 'lab' });
    const world = await client.join('lab', joining);

    const advanceClock = stopClock(t);

    /**
     * Resumes the world, draws frames until one shows this tick, and returns what `look` saw in each. The frames
     * move the clock, so every snapshot seems to come on time, however fast the machine is.
     */
    const film = async (lastTick, look) => {
        const frames = [];
        const draw = () => {
            for (let i = 0; i < FRAMES_PER_SNAPSHOT; i++) {
                frames.push({ tick: world.interpolate(), ...look() });
                advanceClock(1000 / world.snapshotRate / FRAMES_PER_SNAPSHOT);
            }
            return frames.at(-1).tick >= lastTick;
        };
        await Promise.all([client.next('snapshot', draw), client.request('resume')]);
        return frames;
    };
    return { client, world, film };
}

function assertNear(actual, expected, tolerance) {
    assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not ${expected}`);
}

const wrap = (angle) => Math.atan2(Math.sin(angle), Math.cos(angle));

function assertFallsBetweenSnapshots(frames) {
    assert.ok(frames.filter(({ tick }) => tick % 1 !== 0).length > 10);
}

test('a body is drawn where it was at the tick shown, however fast it spins about its centre of mass', async (t) => {
    const shapes = [{ circle: { radius: 0.5, center: { x: 2 } } }];
    const { world, film } = await watch(t, { bodies: [{ shapes, velocity: { x: 6 }, angularVelocity: 80 }] });
    const frames = await film(45, () => ({ ...world.body(1).pose }));
    assertFallsBetweenSnapshots(frames);
    for (const { tick, x, y, angle } of frames) {
        const seconds = tick / 60;
        assertNear(wrap(angle - 80 * seconds), 0, 0.01);
        assertNear(x, 2 + 6 * seconds - 2 * Math.cos(80 * seconds), 0.02);
        assertNear(y, -2 * Math.sin(80 * seconds), 0.02);
    }
});

test('a teleported body jumps, and one that wakes does not set off early', async (t) => {
    const bodies = [ball('jumper', { velocity: { y: 1 } }), ball('sleeper', { position: { x: -9 } })];
    const { client, world, film } = await watch(t, { bodies });
    await client.request('teleport', { body: 'jumper', position: { x: 20 } }, { atTick: 20 });
    await client.request('teleport', { body: 'sleeper', velocity: { y: 6 } }, { atTick: 61 });
    const frames = await film(75, () => ({ x: world.body('jumper').pose.x, y: world.body('sleeper').pose.y }));
    assertFallsBetweenSnapshots(frames);
    assert.deepEqual([...new Set(frames.map(({ x }) => x))], [0, 20]);
    for (const { tick, y } of frames) assertNear(y, Math.max(0, (tick - 60) / 10), tick < 54 ? 0 : 0.15);
});

test('even a short teleport does not slide', async (t) => {
    const { client, world, film } = await watch(t, { bodies: [ball('a', { velocity: { y: 1 } })] });
    await client.request('teleport', { body: 'a', position: { x: 0.125, y: 0.33 } }, { atTick: 20 });
    const frames = await film(30, () => ({ x: world.body('a').pose.x }));
    assertFallsBetweenSnapshots(frames);
    assert.deepEqual([...new Set(frames.map(({ x }) => x))], [0, 0.125]);
});

test('a bullet is shown for its own ticks, and one that falls between snapshots is shown too', async (t) => {
    const prefabs = { ...GAME.prefabs, flash: { ...GAME.prefabs.bullet, lifetime: 1 } };
    const { client, world, film } = await watch(t, { prefabs });
    await client.request('spawnPrefab', { prefab: 'bullet', velocity: { x: 30 } }, { atTick: 31 });
    await client.request('spawnPrefab', { prefab: 'flash', position: { y: 5 } }, { atTick: 52 });
    const frames = await film(66, () => Object.fromEntries(world.shown.map(({ prefab, pose }) => [prefab, pose.x])));
    const flight = frames.filter((frame) => 'bullet' in frame);
    assertFallsBetweenSnapshots(flight);
    for (const { tick, bullet } of flight) assertNear(bullet, (tick - 30) / 2, 0.01);
    assertNear(flight[0].tick, 33.25, 0.25);
    assertNear(flight.at(-1).tick, 43.25, 0.25);
    assert.ok(frames.some((frame) => 'flash' in frame));
    assert.deepEqual(world.shown, []);
});

const TARGETS = {
    circle: { radius: 0.5 },
    box: { width: 1, height: 3 },
    capsule: { width: 1, height: 3 },
    polygon: { vertices: [{ x: -0.5, y: 2 }, { x: -0.5, y: -2 }, { x: 1 }] },
    segment: { a: { x: -0.5, y: 2 }, b: { x: -0.5, y: -2 } },
};

test('a bullet flies until it hits, and no further', async (t) => {
    // Their faces are reached at different moments between two snapshots.
    const faces = [3.15, 3.3, 3.5, 3.7, 3.85];
    const bodies = Object.entries(TARGETS).map(([kind, shape], i) => {
        return { type: 'static', position: { x: faces[i] + 0.5, y: 9 * i }, shapes: [{ [kind]: shape }] };
    });
    const prefabs = { shot: { bullet: true, destroyOnContact: true, shapes: [{ circle: { radius: 0.01 } }] } };
    const { client, world, film } = await watch(t, { bodies, prefabs });
    for (const i of faces.keys()) {
        const shot = { prefab: 'shot', position: { y: 9 * i }, velocity: { x: 30 } };
        await client.request('spawnPrefab', shot, { atTick: 31 });
    }
    const placesOf = (list) => list.filter(({ prefab }) => prefab).map(({ pose }) => ({ ...pose }));
    const look = () => ({ flying: placesOf(world.shown), ended: placesOf(world.shownChanges.destroyed) });
    const frames = await film(45, look);
    faces.forEach((face, i) => {
        const isInLane = ({ y }) => Math.round(y) === 9 * i;
        const xsOf = (list) => frames.flatMap((frame) => frame[list].filter(isInLane)).map(({ x }) => x);
        assertNear(Math.max(...xsOf('flying')), face - 0.085, 0.09); // A frame is 0.15 m.
        assert.equal(xsOf('ended').length, 1);
        assertNear(xsOf('ended')[0], face, 0.02);
    });
});

test('properties and events are shown when the picture reaches them, and reported on arrival too', async (t) => {
    const { client, world, film } = await watch(t, GAME);
    const red = world.body('red');
    await client.request('subscribe', { topics: ['contacts'] });
    await client.request('setProperties', { values: { round: 2 } }, { atTick: 30 });
    await client.request('setProperties', { body: 'red', values: { health: 75 } }, { atTick: 30 });
    await client.request('teleport', { body: 'red', position: { y: 2.5 }, velocity: { y: 6 } }, { atTick: 25 });
    const arrival = client.next('contact');
    const frames = await film(45, () => ({
        shown: [world.shownProperties.round, red.shownProperties.health],
        latest: red.properties.health,
        ...world.shownChanges,
    }));
    await arrival;
    for (const { tick, shown } of frames) assert.deepEqual(shown, tick < 30 ? [1, 100] : [2, 75]);
    assert.ok(frames.some(({ tick, latest }) => tick < 30 && latest === 75));

    const firstAt = (moment) => frames.find(({ tick }) => tick >= moment);
    assert.deepEqual(frames.filter(({ properties }) => properties.length > 0), [firstAt(30)]);
    assert.deepEqual(firstAt(30).properties[1], { body: red, name: 'health', value: 75, previous: 100 });
    const [contact] = frames.flatMap(({ events }) => events);
    assert.equal(firstAt(contact.tick).events[0].contact.bodyA + contact.contact.bodyB, 4);
});

test('with no frames, old changes take effect unreported', async (t) => {
    const { client, world } = await watch(t, GAME);
    await client.request('subscribe', { topics: ['contacts'] });
    await client.request('teleport', { body: 'red', position: { y: 2.5 }, velocity: { y: 6 } });
    for (let round = 2; round <= 10; round++) {
        await client.request('setProperties', { values: { round } });
        await client.request('step', { ticks: 30 });
    }
    await until(client, () => world.tick === 270);
    assert.ok(world.shownProperties.round >= 6);
    world.interpolate();
    assert.equal(world.shownProperties.round, 10);
    assert.ok(world.shownChanges.properties.length <= 4);
    assert.deepEqual(world.shownChanges.events, []);
});

test('a paused world is drawn exactly as it stands, and carries on from there', async (t) => {
    const { client, world, film } = await watch(t, { bodies: [ball('a', { velocity: { x: 6 } })] });
    const body = world.body('a');
    await film(10, () => ({}));
    await client.request('pause');
    await until(client, () => world.paused);
    for (const [name, message] of [
        ['step', { ticks: 7 }],
        ['teleport', { body: 'a', position: { x: -5 } }],
    ]) {
        await client.request(name, message);
        assert.equal(world.interpolate(performance.now() + 500), world.tick);
        assert.equal(body.pose.x, body.position.x);
    }

    const start = world.tick;
    for (const { tick, x } of await film(start + 20, () => ({ x: body.pose.x })))
        assertNear(x, -5 + (tick - start) / 10, 0.01);
});

test('wheels roll forwards even at more than half a turn a snapshot', async (t) => {
    const { client, world, film } = await watch(t, { vehicles: [{ name: 'car', velocity: { x: 30 } }] });
    const car = world.body('car');
    await client.request('step', { ticks: 30 });
    const frames = await film(70, () => ({ x: car.pose.x, roll: car.pose.wheels[0].roll }));
    assertFallsBetweenSnapshots(frames);
    const [first] = frames;
    const { radius } = car.vehicleDefinition.wheels;
    assert.ok(car.velocity.x / radius / world.snapshotRate > Math.PI);
    for (const { x, roll } of frames) assertNear(wrap(roll - first.roll - (x - first.x) / radius), 0, 0.5);
});

test('a body that waits its turn under a byte budget keeps moving', async (t) => {
    const joining = { compact: false, interest: { byteBudget: 5000 } };
    const { world, film } = await watch(t, { bodies: drifters(20) }, joining);
    const body = world.body(1);
    const frames = await film(150, () => ({ x: body.pose.x, behind: world.tick / 60 - body.position.x }));
    assert.ok(frames.some(({ behind }) => behind > 0.04));
    for (const { tick, x } of frames.filter((frame) => frame.tick > 100)) assertNear(x, tick / 60, 0.005);
});

// What such a frame costs is for the viewer's benchmark to say.
test('a frame moves every one of 2,000 bodies', async (t) => {
    const { world, film } = await watch(t, { bodies: drifters(2000) });
    const frames = await film(60, () => ({ xs: [...world.bodies.values()].map(({ pose }) => pose.x) }));
    assertFallsBetweenSnapshots(frames);
    for (const { tick, xs } of frames) {
        assert.equal(xs.length, 2000);
        xs.forEach((x, i) => assertNear(x, 2 * (i % 50) + tick / 60, 0.005));
    }
});
