// The peer's players, on Colyseus's own client. They take turns to send, evenly spread.
//
// Usage: node bots.js arena|shooter PLAYERS PORT

import WebSocket from 'ws';
import { followBenchmark } from './lifetime.js';
import { startMetronome } from './metronome.js';
import { Shooters } from './shooter_bots.js';
import { choose, INPUT, INPUT_RATE, inputFor, ROOM } from './workload.js';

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

function pickHeading() {
    return (2 * random() - 1) * Math.PI;
}

// The arena's bots need not look, so one proves that the patches decode.
class Wanderers {
    #state;

    // Returns whether the bot is to decode its patches. If all did, they would crowd the server off a small machine.
    add(room) {
        this.#state ??= room.state;
        return this.#state === room.state;
    }

    inputFor(_room, heading) {
        return inputFor(heading);
    }

    findFault() {
        return this.#state.bodies.some((body) => Math.abs(body.velocityX) > 1) ? null : 'Nothing moves.';
    }
}

const [name, ...numbers] = process.argv.slice(2);
const [players, port] = numbers.map(Number);
const behaviour = new (choose({ arena: Wanderers, shooter: Shooters }, name))();
followBenchmark();

const client = new Client(`ws://127.0.0.1:${port}`);
const bots = [];
while (bots.length < players) {
    const room = await client.join(ROOM);
    room.reconnection.enabled = false;
    if (!behaviour.add(room)) room.serializer.patch = () => {};
    bots.push({ room, heading: pickHeading() });
}

// Colyseus's decoder only logs what it cannot read.
let logged;
console.warn = console.error = (message) => (logged ??= message);
process.on('exit', () => {
    const fault = logged ?? behaviour.findFault();
    if (!fault) return;
    process.stderr.write(`In the state that the bots decoded: ${fault}\n`);
    process.exitCode = 1;
});

startMetronome(players * INPUT_RATE, performance.now(), (count) => {
    const number = count % players;
    const bot = bots[number];
    if (random() < 1 / INPUT_RATE) bot.heading = pickHeading();
    bot.room.send(INPUT, behaviour.inputFor(bot.room, bot.heading, Math.floor(count / players) + number));
});
console.log('playing');
