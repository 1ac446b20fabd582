// The arena or the shooter on Colyseus and Rapier. ../contest/baseline.c says how the benchmark talks to it.
//
// Usage: node server.js arena|shooter SCENE_FILE WORLDS float|16-bit

import { readFileSync } from 'node:fs';
import { matchMaker, Server } from '@colyseus/core';
import { Encoder } from '@colyseus/schema';
import { WebSocketTransport } from '@colyseus/ws-transport';
import { Arena } from './arena.js';
import { followBenchmark } from './lifetime.js';
import { FIELD_TYPES, Replica } from './replica.js';
import { GameRoom } from './room.js';
import { Shooter } from './shooter.js';
import { ShooterReplica } from './shooter_replica.js';
import { choose, ROOM, shooterInputFor, TICK_RATE, TICKS_PER_PATCH } from './workload.js';

const GAMES = { arena: [Arena, Replica], shooter: [Shooter, ShooterReplica] };
const REHEARSAL_TICKS = 3000;

const [name, sceneFile, worlds, fields] = process.argv.slice(2);
const [Game, GameReplica] = choose(GAMES, name);
const types = GameReplica.defineTypes(choose(FIELD_TYPES, fields));
const scene = JSON.parse(readFileSync(sceneFile, 'utf8'));

function createTotals() {
    return { ticks: 0, inputs: 0, snapshots: 0, movingBodies: 0, bodiesSeen: 0, spawns: 0, hits: 0, deaths: 0 };
}

function createWorld(totals) {
    const game = new Game(scene, totals);
    return { game, replica: new GameReplica(game, types) };
}

// Plays a spare world flat out, so that V8 has compiled the hot code before anything is measured.
function rehearse() {
    const { game, replica } = createWorld(createTotals());
    const encoder = new Encoder(replica.state);
    const clients = game.players.map((_player, seat) => ({ sessionId: String(seat) }));
    clients.forEach((client, seat) => replica.admit(client, seat));
    for (let tick = 0; tick < REHEARSAL_TICKS; tick++) {
        game.step();
        if (tick % TICKS_PER_PATCH !== 0) continue;
        game.players.forEach((player, seat) => {
            const heading = Math.floor(tick / TICK_RATE) * TICK_RATE + seat;
            game.receive(player, shooterInputFor(heading, heading, tick / TICKS_PER_PATCH + seat));
        });
        replica.update();
        const cursor = { offset: 0 };
        const shared = encoder.encode(cursor).length;
        for (const { view } of clients) if (view) encoder.encodeView(view, shared, cursor);
        encoder.discardChanges();
    }
    game.free();
}

rehearse();
const totals = createTotals();
const transport = new WebSocketTransport();
const server = new Server({ transport, greet: false, gracefullyShutdown: false });
server.define(ROOM, GameRoom, { createWorld, totals });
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
