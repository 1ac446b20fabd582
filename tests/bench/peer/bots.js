// The peer's players, on Colyseus's own client. They take turns to send, evenly spread.
//
// Usage: node bots.js arena PLAYERS PORT

import WebSocket from 'ws';
import { followBenchmark } from './lifetime.js';
import { startMetronome } from './metronome.js';
import { INPUT, INPUT_RATE, inputFor, ROOM } from './workload.js';

globalThis.WebSocket ??= WebSocket; // The client looks for it on loading, and Node has it only from 22.
const { Client } = await import('@colyseus/sdk');

// Xorshift, for fractions in [0, 1) that are the same in every run.
let randomBits = 0x2545f491;
function random() {
    randomBits ^= randomBits << 13;
    randomBits ^= randomBits >>> 17;
    randomBits ^= randomBits << 5;
    return (randomBits >>> 0) / 2 ** 32;
}

function pickInput() {
    return inputFor((2 * random() - 1) * Math.PI);
}

async function join(client, decodes) {
    const room = await client.join(ROOM);
    room.reconnection.enabled = false;
    if (!decodes) room.serializer.patch = () => {};
    return { room, input: pickInput() };
}

function sendInput(bot) {
    if (random() < 1 / INPUT_RATE) bot.input = pickInput();
    bot.room.send(INPUT, bot.input);
}

const [players, port] = process.argv.slice(3).map(Number);
followBenchmark();

// One bot proves that the patches decode. If all did, they would crowd the server off a small machine.
const client = new Client(`ws://127.0.0.1:${port}`);
const bots = [];
while (bots.length < players) bots.push(await join(client, bots.length === 0));
process.on('exit', () => {
    const { bodies } = bots[0].room.state;
    if (bodies.some((body) => Math.abs(body.velocityX) > 1)) return;
    console.error('Nothing moves in the state that the first bot decoded.');
    process.exitCode = 1;
});

startMetronome(players * INPUT_RATE, performance.now(), (turn) => sendInput(bots[turn % players]));
console.log('playing');
