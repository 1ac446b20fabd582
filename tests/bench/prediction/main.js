// Measures both predictors through the relay. docs/performance.md gives the method.
// Usage: DETENTD=PATH DETENT=PATH node main.js. ../scripted.c says what it prints.

import { setTimeout as sleep } from 'node:timers/promises';
import { launchChromium } from '../../web/support/browser.js';
import { ball, startServer, startSlowNetwork } from '../../web/support/servers.js';
import { inChromium, native, percentile, runBots, WARM_UP } from './players.js';

const ROUND_TRIPS = [30, 100, 250]; // ms
const JUDGED = 100; // ms
const ARENA_PLAYERS = 16;
const TICK = 1 / 60; // s
const VISIBLE = 0.001; // m
const CALM = 8; // s before the first stall
const STALL = 0.5; // s
const STALLS = 4;
const STALL_PERIOD = 4.6; // s, so that they meet the runner at different points of its stride

/** As Promise.all, but one failure does not cut the others short, which would leave their programs running. */
async function sideBySide(tasks) {
    await Promise.allSettled(tasks);
    return Promise.all(tasks);
}

/** Gives `use` a server of its own, and a relay in front of it. */
async function withNetwork(roundTrip, serverOptions, use) {
    const endings = [];
    const scope = { after: (end) => endings.unshift(end), signal: new AbortController().signal };
    try {
        const server = await startServer(scope, '--handshake-timeout', '60', ...serverOptions);
        const conditions = ['--delay', roundTrip, '--jitter', 10, '--stall', 1000 * STALL].map(String);
        return await use(await startSlowNetwork(scope, server, ...conditions), server);
    } finally {
        for (const end of endings) await end();
    }
}

// Bots that do not predict take the other seats.
function playArena(predictor, roundTrip, players) {
    return withNetwork(roundTrip, ['--scene', 'arena'], async (network, server) => {
        const others = ARENA_PLAYERS - players;
        const [figures] = await sideBySide([
            predictor.play(network, { world: 'arena', players, behaviour: 'wander' }),
            others && runBots(server, '--world', 'arena', '--players', others, '--seed', 2),
        ]);
        return figures;
    });
}

function playAlone(predictor, roundTrip, scene, behaviour) {
    const load = { scene, worlds: 3, players: 1, behaviour };
    return withNetwork(roundTrip, [], (network) => predictor.play(network, load));
}

/** For each calm frame with an input that starts the runner, the frames until it has moved. */
function framesToMotion(frames, calm) {
    return calm.filter(({ starts }) => starts).map((start) => {
        const wait = frames.slice(frames.indexOf(start)).findIndex(({ x }) => x > start.x + VISIBLE);
        return wait < 0 ? Infinity : wait;
    });
}

/** Seconds from the end of a stall until the start of a whole second of frames that are like the calm ones. */
function recovery(frames, calm, end) {
    const leads = calm.map(({ lead }) => lead);
    const [least, most] = [percentile(leads, 0.01) - TICK, percentile(leads, 0.99) + TICK];
    let since = end;
    for (const { time, error, lead } of frames.filter((frame) => frame.time > end)) {
        if (error > VISIBLE || lead < least || lead > most) since = time + TICK;
        else if (time > since + 1) return since - end;
    }
    return Infinity;
}

// A page can take long to load, so the time counts from when the runner has joined.
async function stallSometimes(network, backend) {
    const hasJoined = async () => (await backend.request('listWorlds', {})).worldList.worlds[0].players > 0;
    for (let waited = 0; waited < 60 && !(await hasJoined()); waited += 0.1) await sleep(100);
    const ends = [];
    await sleep(1000 * (WARM_UP + CALM));
    while (ends.length < STALLS) {
        await network.stall();
        ends.push(Date.now() / 1000 + STALL);
        await sleep(1000 * STALL_PERIOD);
    }
    return ends;
}

function runAndStall(predictor, roundTrip) {
    return withNetwork(roundTrip, [], async (network, server) => {
        const scene = { bodies: [ball('runner', { seat: true })] };
        const backend = await server.connect();
        await backend.request('createWorld', { scene }, { world: 'field' });
        const [frames, ends] = await sideBySide([predictor.run(network, 'field'), stallSometimes(network, backend)]);
        const calm = frames.filter(({ time }) => time > ends[0] - STALL - CALM && time < ends[0] - STALL);
        const recoveries = ends.map((end) => recovery(frames, calm, end));
        return { waits: framesToMotion(frames, calm), recoveries };
    });
}

function costRows(predicting, plain) {
    const figures = {
        'bytes a second to a client': (bots) => bots.bytesPerClientSecond,
        'bytes a second from a client': (bots) => (bots.bytesPerInput * bots.inputs) / bots.seconds / bots.clients,
        "server's CPU for an arena, % of a core": (bots) => 100 * bots.serverCpuShare,
    };
    return Object.entries(figures).flatMap(([label, figure]) => [
        [label, figure(predicting)],
        [`${label}, not predicting`, figure(plain)],
    ]);
}

/** Returns rows of a label, a value and perhaps a target. */
async function measure(predictor, roundTrip) {
    const [runner, crowd, one, character, car, plain] = await sideBySide([
        runAndStall(predictor, roundTrip),
        playArena(predictor, roundTrip, predictor.crowd),
        playArena(predictor, roundTrip, 1),
        playAlone(predictor, roundTrip, 'platformer', 'walk'),
        playAlone(predictor, roundTrip, 'track', 'drive'),
        predictor === native && withNetwork(roundTrip, [], (network) => runBots(network, '--scene', 'arena')),
    ]);
    return [
        ['input to motion, median, ticks', percentile(runner.waits, 0.5), 1],
        ['input to motion, most, ticks', percentile(runner.waits, 1)],
        ['errors measured in the arena', crowd.samples],
        ['error in the arena, median, mm', 1000 * crowd.median, 3],
        ['error in the arena, p95, mm', 1000 * crowd.p95, 20],
        ['error of a character, p95, mm', 1000 * character.p95, 10],
        ['error of a car, p95, mm', 1000 * car.p95, 50],
        ['late inputs in the arena, %', 100 * crowd.late, 1],
        ['back to normal after a stall, most, s', percentile(runner.recoveries, 1), 1],
        [predictor.cpu.label, one.cpu, predictor.cpu.target],
        ...(plain ? costRows(crowd.bots, plain) : []),
    ];
}

// JSON has no infinity, and would make it a figure that was not measured.
function report(predictor, roundTrip, rows) {
    for (const [label, value, target] of rows) {
        console.log(JSON.stringify({
            section: `${predictor.name}, ${roundTrip} ms`,
            label,
            value: Math.min(value, Number.MAX_VALUE),
            atMost: roundTrip === JUDGED ? target : undefined,
        }));
    }
}

const browser = await launchChromium();
try {
    for (const predictor of [native, await inChromium(browser)]) {
        for (const roundTrip of ROUND_TRIPS) report(predictor, roundTrip, await measure(predictor, roundTrip));
    }
} finally {
    await browser.close();
}
