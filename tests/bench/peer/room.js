// A Colyseus room that plays one world of either game.

import { Room } from '@colyseus/core';
import { startMetronome } from './metronome.js';
import { INPUT, TICK_RATE, TICKS_PER_PATCH } from './workload.js';

const PHASES = 8; // Worlds tick in groups, and take turns to send, as in Detent.

export class GameRoom extends Room {
    onCreate({ createWorld, serial, totals }) {
        ({ game: this.game, replica: this.replica } = createWorld(totals));
        this.totals = totals;
        this.state = this.replica.state;
        this.maxClients = this.game.players.length;
        this.autoDispose = false;

        // The ticks send the patches. With no simulation interval, Colyseus would start a fast timer
        // of its own to keep the room's clock going.
        this.setSimulationInterval(() => {}, 1000);
        this.patchRate = null;

        this.onMessage(INPUT, (client, input) => {
            this.game.receive(client.userData, input);
            totals.inputs++;
        });
        const start = 1000 * (Math.ceil(performance.now() / 1000) + (serial % PHASES) / PHASES / TICK_RATE);
        startMetronome(TICK_RATE, start, (tick) => this.tick((tick + serial) % TICKS_PER_PATCH === 0));
    }

    onJoin(client) {
        const seat = this.clients.indexOf(client);
        client.userData = this.game.players[seat];
        this.replica.admit(client, seat);
    }

    tick(withPatch) {
        this.game.step();
        this.totals.ticks++;
        if (!withPatch) return;
        const { seen, moving } = this.replica.update();
        if (!this.broadcastPatch()) return;
        this.totals.snapshots += this.clients.length;
        this.totals.movingBodies += moving;
        this.totals.bodiesSeen += seen;
    }
}
