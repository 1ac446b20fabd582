// The arena workload on Colyseus and Rapier. ../load/baseline.h says how the benchmark talks to it.
//
// Usage: node server.js arena SCENE_FILE WORLDS float|16-bit

import { readFileSync } from 'node:fs';
import { matchMaker, Server } from '@colyseus/core';
import { WebSocketTransport } from '@colyseus/ws-transport';
import { Arena } from './arena.js';
import { followBenchmark } from './lifetime.js';
import { defineState, Replica } from './replica.js';
import { ArenaRoom } from './room.js';
import { inputFor, ROOM, TICK_RATE, TICKS_PER_PATCH } from './workload.js';

const REHEARSAL_TICKS = 3000;

// Plays a spare arena flat out, so that V8 has compiled the hot code before anything is measured.
function rehearse(scene, types) {
    const arena = new Arena(scene);
    const replica = new Replica(arena, types);
    for (let tick = 0; tick < REHEARSAL_TICKS; tick++) {
        if (tick % TICK_RATE === 0) arena.players.forEach((player, i) => (player.input = inputFor(tick + i)));
        arena.step();
        if (tick % TICKS_PER_PATCH === 0) replica.update();
    }
    arena.free();
}

const [sceneFile, worlds, fields] = process.argv.slice(3);
const scene = JSON.parse(readFileSync(sceneFile, 'utf8'));
const types = defineState(fields);
const totals = { ticks: 0, inputs: 0, snapshots: 0, movingBodies: 0, bodiesSeen: 0, spawns: 0, hits: 0 };
rehearse(scene, types);

const transport = new WebSocketTransport();
const server = new Server({ transport, greet: false, gracefullyShutdown: false });
server.define(ROOM, ArenaRoom, { scene, types, totals });
await server.listen(0, '127.0.0.1');
for (let serial = 0; serial < Number(worlds); serial++) await matchMaker.createRoom(ROOM, { serial });

// Node counts each socket's bytes anyway, WebSocket's framing included.
const sockets = [];
transport.server.on('upgrade', (_request, socket) => sockets.push(socket));

followBenchmark().on('line', () => {
    const bytes = sockets.reduce((sum, socket) => sum + socket.bytesWritten, 0);
    console.log(JSON.stringify({ ...totals, bytes }));
});
console.log(`listening on 127.0.0.1:${transport.server.address().port}`);
