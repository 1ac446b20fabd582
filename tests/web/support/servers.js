// Real servers and clients for a test, which end with it.

import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createConnection, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { test as nodeTest } from 'node:test';
import { connect } from 'detent-client';

/** A test that fails, and does not hang, if what it waits for never comes. */
export function test(name, body, timeout = 120_000) {
    nodeTest(name, { timeout }, body);
}

function program(variable) {
    if (!process.env[variable]) throw new Error(`${variable} must name the built program; ./dev test web sets it`);
    return process.env[variable];
}

export function scratchFolder(t) {
    const folder = mkdtempSync(join(tmpdir(), 'detent-test-'));
    t.after(() => rmSync(folder, { recursive: true }));
    return folder;
}

/** Stops the clock that clients read. Returns a function that moves it on by some milliseconds. */
export function stopClock(t) {
    let now = Math.ceil(performance.now());
    performance.now = () => now;
    t.after(() => delete performance.now);
    return (milliseconds) => (now += milliseconds);
}

export function runDetent(...args) {
    return execFileSync(program('DETENT'), args, { encoding: 'utf8' }).trim();
}

export function runDetentd(...args) {
    return execFileSync(program('DETENTD'), args, { encoding: 'utf8' }).trim();
}

/** Unless the options say otherwise, it refuses no world, as on a slow machine it would. */
export function startServer(t, ...options) {
    return launch(t, 'DETENTD', ['--listen', '127.0.0.1:0', '--workers', '1', '--max-load', '1000', ...options]);
}

export function startReplay(t, recording) {
    return launch(t, 'DETENTD', ['replay', recording, '--listen', '127.0.0.1:0']);
}

/**
 * `detent relay` in front of a server, with options such as '--delay', '100'. Use it in the server's place.
 * `stall` stalls every connection once, for as long as '--stall' says, and resolves when that has begun.
 */
export async function startSlowNetwork(t, server, ...options) {
    const ends = ['--server', server.address, '--listen', '127.0.0.1:0'];
    const { child, lines, ...network } = await launch(t, 'DETENT', ['relay', ...ends, ...options]);
    const stall = async () => {
        child.kill('SIGUSR1');
        await lines.next();
    };
    return { ...network, stall };
}

/**
 * A server that makes checkpoints only as it starts and stops, so a crash takes its worlds back to its start.
 * `restart` puts another on the same port and folder.
 */
export async function startDurableServer(t) {
    let server;
    t.after(() => server?.stop()); // before the folder goes
    const folder = scratchFolder(t);
    const options = ['--data-dir', folder, '--checkpoint-interval', '3600'];
    const { address } = (server = await startServer(t, ...options));
    const restart = async (signal) => {
        await server.stop(signal);
        server = await startServer(t, ...options, '--listen', address);
    };
    return { address, connect: server.connect, folder, restart };
}

/** `stop` fails the test unless the server exits cleanly, which under the sanitizers means with no leak. */
async function launch(t, variable, args) {
    const child = spawn(program(variable), args);
    let log = '';
    let crashed = false;
    child.stderr.on('data', (text) => (log += text));
    const exited = once(child, 'close');
    const stop = async (signal) => {
        crashed ||= signal === 'SIGKILL';
        child.kill(signal);
        const [status] = await exited;
        if (status !== 0 && !crashed) throw new Error(`${child.spawnfile} ended with status ${status}:\n${log}`);
    };
    t.after(() => stop());
    const logs = async (text) => {
        while (!log.includes(text)) await once(child.stderr, 'data');
    };

    const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
    const { value: listening } = await lines.next();
    if (!listening) throw new Error(`${child.spawnfile} did not start:\n${log}`);
    const address = listening.split(' ')[2];
    return { address, child, lines, stop, logs, connect: (clientOptions) => open(t, address, clientOptions) };
}

export async function open(t, address, options) {
    const client = await connect(address, { reconnectTimeout: 20, ...options });
    // Node.js 18 skips the later hooks if one throws, so this does not wait for its turn among them.
    t.signal.addEventListener('abort', () => client.close());
    t.after(() => client.close());
    return client;
}

/** A network between clients and a server, for a test to break. */
export async function startRelay(t, server) {
    const sockets = new Set();
    const listener = createServer({ noDelay: true }, (near) => {
        relay.attempts++;
        if (!relay.server) return near.destroy();
        const [host, port] = relay.server.address.split(':');
        const far = createConnection({ host, port, noDelay: true });
        for (const [from, to] of [
            [near, far],
            [far, near],
        ]) {
            sockets.add(from);
            from.on('data', (bytes) => from.muted || to.write(bytes));
            from.on('close', () => from.muted || to.end());
            from.on('error', () => undefined);
        }
        far.isFromServer = true;
        far.on('data', (bytes) => (relay.bytesFromServer += bytes.length));
    });
    await once(listener.listen(0, '127.0.0.1'), 'listening');

    const relay = {
        address: `127.0.0.1:${listener.address().port}`,
        /** Where new connections go. Without one they are closed. */
        server,
        attempts: 0,
        bytesFromServer: 0,
        connect: (options) => open(t, relay.address, options),
        /** Loses all that the server sends on the present connections. */
        muteServer: () => sockets.forEach((socket) => (socket.muted = socket.isFromServer)),
        cut: () => sockets.forEach((socket) => socket.destroy()),
    };
    t.after(() => {
        relay.cut();
        listener.close();
    });
    return relay;
}

/** A server with the world "lab", which the test's client has joined. */
export async function startLab(t, scene, { options = [], token } = {}) {
    const server = await startServer(t, ...options);
    const client = await server.connect({ token });
    await client.request('createWorld', { scene }, { world: 'lab' });
    return { server, client, world: await client.join('lab') };
}

export async function startLabWithTokens(t, scene) {
    const secret = join(scratchFolder(t), 'secret');
    writeFileSync(secret, 'a secret that is long enough for the server', { mode: 0o600 });
    const sign = (role) =>
        runDetent('token', '--secret-file', secret, '--role', role, ...(role === 'backend' ? [] : ['--world', 'lab']));
    return { sign, ...(await startLab(t, scene, { options: ['--secret-file', secret], token: sign('backend') })) };
}

/** A server with the paused world "lab", and a client in it. */
export async function pausedWorld(t, source, joining) {
    const server = await startServer(t);
    const client = await server.connect();
    await client.request('createWorld', { ...source, paused: true }, { world: 'lab' });
    return { server, client, world: await client.join('lab', joining) };
}

export function ball(name, more = {}) {
    return { name, shapes: [{ circle: { radius: 0.5 } }], ...more };
}

/** The character "hero" stands on "floor", under the one-way "ledge", which it can jump onto. */
export const LEVEL = {
    gravity: { y: -9.8 },
    bodies: [
        {
            name: 'hero',
            seat: true,
            character: {},
            position: { y: 0.5 },
            limits: { maxSpeed: 3 },
            shapes: [{ capsule: { width: 0.5, height: 1 } }],
        },
        { name: 'floor', type: 'static', position: { y: -0.5 }, shapes: [{ box: { width: 900, height: 1 } }] },
        {
            name: 'ledge',
            type: 'static',
            position: { y: 1.5 },
            shapes: [{ box: { width: 900, height: 0.2 }, oneWay: true }],
        },
    ],
};

/** Two players who see each other, unless "blue" goes behind the wall. */
export const GAME = {
    properties: { round: 1 },
    prefabs: { bullet: { lifetime: 12, team: 3, properties: { damage: 10 }, shapes: [{ circle: { radius: 0.1 } }] } },
    bodies: [
        ball('red', { seat: true, team: 1, visibility: 'lineOfSight', properties: { health: 100 } }),
        ball('blue', { team: 2, visibility: 'lineOfSight', properties: { health: 100 }, position: { y: -4 } }),
        { name: 'wall', type: 'static', position: { y: 4 }, shapes: [{ box: { width: 20, height: 1 }, opaque: true }] },
    ],
};

/** Returns a list that gains an entry such as "+0" or "-0" for each press or release that a backend hears. */
export async function hearButtons(backend) {
    const heard = [];
    backend.on('buttonPressed', ({ button }) => heard.push(`+${button}`));
    backend.on('buttonReleased', ({ button }) => heard.push(`-${button}`));
    await backend.request('subscribe', { topics: ['buttons'] });
    return heard;
}

/** Resolves at the first snapshot after which the condition holds, or at once if it holds now. */
export async function until(client, condition) {
    if (!condition()) await client.next('snapshot', condition);
}
