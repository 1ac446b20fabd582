// The players in Chromium. main.js calls what this puts in `globalThis`.

import { connect } from 'detent-client';
import { predict } from 'detent-client/predict';

const FRAMES_TO_A_TURN = 3; // for 20 inputs a second
const FRAMES_TO_AN_INPUT = 15; // of the runner

// Each gives a turn's input, much as the bots' behaviour of that name does.
const behaviours = {
    wander(player) {
        if (player.aboutEvery(1)) player.heading = player.anyHeading();
        const velocity = { x: 6 * Math.cos(player.heading), y: 6 * Math.sin(player.heading) };
        return {
            targetVelocity: { velocity, maxAcceleration: 30 },
            targetAngle: { angle: player.heading, maxSpeed: 10, maxAcceleration: 60 },
        };
    },
    walk(player) {
        if (player.aboutEvery(4)) player.heading = player.anyHeading();
        if (player.aboutEvery(0.7)) player.jump = !player.jump;
        const speed = 6 * Math.sign(Math.cos(player.heading));
        return { walk: { speed, jump: player.jump, drop: player.aboutEvery(4) } };
    },
    drive(player, { angle, velocity }) {
        if (player.aboutEvery(3)) player.heading = player.anyHeading();
        const throttle = Math.max(0, 1 - (Math.hypot(velocity.x, velocity.y) / 12) ** 2);
        return { drive: { throttle, steer: Math.sin(player.heading - angle) } };
    },
};

// Players whose choices were alike would run as a pack, so the numbers are well mixed (SplitMix, in 32 bits).
function steering(seed) {
    let state = seed * 1e6;
    const mix = (bits, factor) => Math.imul(bits ^ (bits >>> 15), factor);
    const uniform = () => (mix(mix((state += 0x9e3779b9), 0x21f0aaad), 0x735a2d97) >>> 0) / 2 ** 32;
    const anyHeading = () => Math.PI * (2 * uniform() - 1);
    return { heading: anyHeading(), jump: false, anyHeading, aboutEvery: (seconds) => 20 * seconds * uniform() < 1 };
}

/** Calls `act` after drawing each frame. */
async function join(name, act) {
    const client = await connect(location.host);
    const world = await client.join(name, { takeSeat: true });
    const prediction = await predict(client);
    let frame = 0;
    requestAnimationFrame(function draw() {
        world.interpolate();
        act(client, prediction.stats, frame++);
        requestAnimationFrame(draw);
    });
}

const emptyTally = () => ({ frames: [], errors: [], inputs: 0, lateInputs: 0, frameCount: 0 });
let tally = emptyTally();

/** Returns what has been counted since the last call. */
globalThis.takeTally = () => {
    const taken = tally;
    tally = emptyTally();
    return taken;
};

globalThis.startPlayer = (name, behaviour, seed) => {
    const player = steering(seed);
    let last;
    return join(name, (client, stats, frame) => {
        if (frame % FRAMES_TO_A_TURN === 0) client.input(behaviours[behaviour](player, client.world.seat));
        last ??= stats;
        if (stats.errors > last.errors) tally.errors.push(stats.error);
        tally.inputs += stats.inputs - last.inputs;
        tally.lateInputs += stats.lateInputs - last.lateInputs;
        tally.frameCount++;
        last = stats;
    });
};

// As runner.c.
globalThis.startRunner = (name) =>
    join(name, (client, { error, lead }, frame) => {
        const starts = frame % (2 * FRAMES_TO_AN_INPUT) === 0;
        tally.frames.push({ time: Date.now() / 1000, x: client.world.seat.pose.x, error, lead, starts });
        if (frame % FRAMES_TO_AN_INPUT === 0) client.input({ targetVelocity: { velocity: { x: starts ? 4 : 0 } } });
    });
