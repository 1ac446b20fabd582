// A Colyseus room that plays one arena.

import { Room } from '@colyseus/core';
import { Arena } from './arena.js';
import { startMetronome } from './metronome.js';
import { Replica } from './replica.js';
import { INPUT, TICK_RATE, TICKS_PER_PATCH } from './workload.js';

const PHASES = 8; // Worlds tick in groups, and take turns to send, as in Detent.

export class ArenaRoom extends Room {
    onCreate({ scene, types, serial, totals }) {
        this.arena = new Arena(scene);
        this.replica = new Replica(this.arena, types);
        this.totals = totals;
        this.state = this.replica.state;
        this.maxClients = this.arena.players.length;
        this.autoDispose = false;

        // The ticks send the patches. With no simulation interval, Colyseus would start a fast timer
        // of its own to keep the room's clock going.
        this.setSimulationInterval(() => {}, 1000);
        this.patchRate = null;

        this.onMessage(INPUT, (client, input) => {
            client.userData.input = input;
            totals.inputs++;
        });
        const start = 1000 * (Math.ceil(performance.now() / 1000) + (serial % PHASES) / PHASES / TICK_RATE);
        startMetronome(TICK_RATE, start, (tick) => this.tick((tick + serial) % TICKS_PER_PATCH === 0));
    }

    onJoin(client) {
        client.userData = this.arena.players[this.clients.indexOf(client)];
    }

    tick(withPatch) {
        this.arena.step();
        this.totals.ticks++;
        if (!withPatch) return;
        const awake = this.replica.update();
        if (!this.broadcastPatch()) return;
        this.totals.snapshots += this.clients.length;
        this.totals.movingBodies += this.clients.length * awake;
        this.totals.bodiesSeen += this.clients.length * this.arena.bodies.length;
    }
}
