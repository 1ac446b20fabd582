// What outlives a connection: the world that the client is in and its sticky requests, and how to get them back.

import { DetentError } from './base/errors.js';
import { kindOf, type ClientEvents, type Reconnection } from './events.js';
import type { Event, Joined, Reply, Snapshot, WorldInfo } from './generated/schema.js';
import { Mirror } from './mirror/mirror.js';
import type { World } from './mirror/world.js';
import { HeldButtons } from './requests/held-buttons.js';
import { Lockstep } from './requests/lockstep.js';
import type { Request } from './requests/requests.js';
import { StickyRequests } from './requests/sticky-requests.js';
import type { Connection } from './transport/connection.js';

type Emit = <Name extends keyof ClientEvents>(name: Name, ...values: ClientEvents[Name]) => void;

// A world that goes on from the same checkpoint a second time has the same count, and only its tick tells.
function wasRestored(known: World, { restores, restoredTick, tick }: WorldInfo): boolean {
    return restores > 0 && (restores !== known.restores || restoredTick !== known.restoredTick || tick < known.tick);
}

export class Session {
    readonly buttons = new HeldButtons();
    readonly lockstep = new Lockstep();
    readonly #emit: Emit;
    readonly #sticky = new StickyRequests();
    #mirror: Mirror | undefined;
    // A world's first snapshot comes before the reply that says which world it is of.
    #held: { snapshot: Snapshot; time: number }[] = [];
    #restoring = false;

    constructor(emit: Emit) {
        this.#emit = emit;
    }

    get world(): World | undefined {
        return this.#mirror;
    }

    takeSnapshot(snapshot: Snapshot, connection: Connection): void {
        const time = performance.now();
        if (this.#held.length > 0 || (snapshot.full && connection.awaits('join'))) this.#held.push({ snapshot, time });
        else this.#apply(snapshot, time);
    }

    takeEvent(event: Event, connection: Connection): void {
        const { world, playerChanged, worldDestroyed } = event;
        const mirror = this.#mirror?.name === world ? this.#mirror : undefined;
        if (playerChanged && mirror?.player?.id === playerChanged.id) mirror.player = playerChanged;
        if (!event.turn) mirror?.holdEvent(event);
        if (worldDestroyed) this.#cancel({ world });
        if (worldDestroyed && mirror) this.#leave();
        this.#emitEvent(event);
        this.lockstep.take(event, connection);
    }

    takeAnswer(request: Request, reply: Reply | undefined): void {
        const [known, found] = [this.#restoring ? this.#mirror : undefined, reply?.joined?.world];
        const restored = known && found && wasRestored(known, found);
        if (reply?.joined) this.#enter(reply.joined);
        if (reply && request.leave) this.#leave();
        if (reply && !this.#restoring) this.#sticky.accept(request, this.#mirror);
        if (reply && !this.#restoring) this.lockstep.accept(request, this.#mirror?.name);
        if (request.join) for (const { snapshot, time } of this.#held.splice(0)) this.#apply(snapshot, time);
        if (restored) this.#emit('worldRestored', known);
    }

    /** Brings a new connection to where the last one was. Throws if it ends first. */
    async restore(connection: Connection, serverHas: (capability: string) => boolean): Promise<Reconnection> {
        this.#held = [];
        this.#restoring = true;
        const outcome = await this.#rejoin(connection, serverHas);
        const resubscribe = async (request: Request) => {
            const answer = await this.#ask(connection, request);
            if (!(answer instanceof DetentError)) return;
            this.#cancel(request);
            this.#reportIfGone(request.world, answer);
        };
        await Promise.all(this.#sticky.subscriptions.map(resubscribe));
        this.#restoring = false;
        return outcome;
    }

    async #rejoin(connection: Connection, serverHas: (capability: string) => boolean): Promise<Reconnection> {
        if (!this.#mirror) return { resumed: false, error: undefined };
        const { name: world, player, resumeToken } = this.#mirror;
        const join = { ...this.#sticky.join, asPlayer: player !== undefined, resumeToken };
        // An older server may have taken over, and would refuse these.
        if (!serverHas('prefabs')) join.prefabs = undefined;
        if (!serverHas('compactVersions')) join.compactVersion = undefined;
        if (this.#sticky.beforeJoin) await this.#ask(connection, this.#sticky.beforeJoin);

        let answer = await this.#ask(connection, { world, join });
        // The body that its area follows may have gone meanwhile, which is no reason to lose the place.
        if (answer instanceof DetentError && answer.code === 'unknownBody' && join.interest?.area?.follow) {
            join.interest = { ...join.interest, area: undefined };
            answer = await this.#ask(connection, { world, join });
        }
        if (answer instanceof DetentError && resumeToken)
            answer = await this.#ask(connection, { world, join: { ...join, resumeToken: '' } });
        if (!(answer instanceof DetentError)) return { resumed: answer.joined?.resumed ?? false, error: undefined };

        this.#leave();
        this.#reportIfGone(world, answer);
        return { resumed: false, error: answer };
    }

    /** Returns a refusal, and throws only for the end of the connection. */
    async #ask(connection: Connection, request: Request): Promise<Reply | DetentError> {
        try {
            return await connection.request(request);
        } catch (error) {
            if (connection.ended) throw error;
            return error as DetentError;
        }
    }

    // A world that ended meanwhile is reported as it would have been then.
    #reportIfGone(world: string | undefined, refusal: DetentError): void {
        if (world && refusal.code === 'unknownWorld')
            this.#emitEvent({ tick: 0, world, client: 0, seq: 0, worldDestroyed: {} });
    }

    #emitEvent(event: Event): void {
        const kind = kindOf(event);
        if (!kind) return;
        this.#emit(kind, ...([event[kind], event] as ClientEvents[typeof kind]));
        this.#emit('event', event);
    }

    #cancel(subscription: Request): void {
        this.#sticky.cancel(subscription);
        if (subscription.world) this.lockstep.cancel(subscription.world);
    }

    #enter(joined: Joined): void {
        if (!this.#restoring) this.#leave();
        this.#mirror ??= new Mirror();
        this.#mirror.join(joined);
    }

    #leave(): void {
        if (this.#mirror) this.#sticky.leave(this.#mirror.name);
        if (this.#mirror) this.lockstep.cancel(this.#mirror.name);
        this.#mirror = undefined;
        this.buttons.clear();
    }

    #apply(snapshot: Snapshot, time: number): void {
        const mirror = this.#mirror;
        if (!mirror) return;
        const changes = mirror.apply(snapshot, time);
        for (const change of changes.properties) this.#emit('propertyChanged', change);
        this.#emit('snapshot', changes, mirror);
    }
}
