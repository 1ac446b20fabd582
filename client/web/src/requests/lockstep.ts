// The worlds whose steps wait for this client: gathers each one's events, and has a handler take its turns.

import type { Event, Subscribe, Turn } from '../generated/schema.js';
import type { Connection } from '../transport/connection.js';
import type { Init, Request } from './requests.js';

export type LockstepOptions = Omit<Init<Subscribe>, 'lockstep'>;

export interface BackendTurn {
    world: string;
    /** The tick that the world has made. Commands first affect the next. */
    tick: number;
    /** All since the last turn, in order. */
    events: Event[];
    /** There has been a turn at this tick already. Skip what should be done once a tick. */
    repeat: boolean;
    /** False if the world is running. It may then be past `tick`, and turns that pile up are merged. */
    waiting: boolean;
}

export type TurnHandler = (turn: BackendTurn) => unknown;

interface Offer {
    turn: BackendTurn;
    id: number;
    connection: Connection;
}

class Backend {
    readonly #events: Event[] = [];
    #next: Offer | undefined;
    #busy = false;

    constructor(public handler: TurnHandler) {}

    take(event: Event, connection: Connection): void {
        if (event.turn) this.#offer(event, event.turn, connection);
        else this.#events.push(event);
    }

    stop(): void {
        this.#next = undefined;
    }

    #offer({ world, tick }: Event, { id, repeat }: Turn, connection: Connection): void {
        const missed = this.#next?.turn;
        const events = missed?.events ?? [];
        for (const event of this.#events.splice(0)) events.push(event);
        repeat &&= missed?.repeat ?? true;
        this.#next = { turn: { world, tick, events, repeat, waiting: id !== 0 }, id, connection };
        if (!this.#busy) void this.#work();
    }

    async #work(): Promise<void> {
        this.#busy = true;
        for (let offer; (offer = this.#next); ) {
            this.#next = undefined;
            const { turn, id, connection } = offer;
            const { world } = turn;
            let failure = '';
            try {
                await this.handler(turn);
            } catch (error) {
                failure = describe(error);
                if (id === 0) reportUncaught(error); // No step is there to fail.
            }
            // Whatever could refuse this has ended the step already.
            if (id !== 0) connection.request({ world, endTurn: { id, failure } }).catch(() => undefined);
        }
        this.#busy = false;
    }
}

// Cutting may split a surrogate pair, and half of one cannot be sent.
function describe(error: unknown): string {
    const text = error instanceof Error || typeof error === 'string' ? String(error) : '';
    return text.slice(0, 300).replace(/\p{Surrogate}|\0/gu, '?') || 'the handler threw';
}

function reportUncaught(error: unknown): void {
    queueMicrotask(() => {
        throw error;
    });
}

export class Lockstep {
    readonly #backends = new Map<string, Backend>(); // by world
    readonly #handlers = new WeakMap<Request, TurnHandler>();

    /** The handler starts work when the server accepts the request that is returned. */
    prepare(world: string, handler: TurnHandler, options: LockstepOptions): Request {
        const request = { world, subscribe: { ...structuredClone(options), lockstep: true } };
        this.#handlers.set(request, handler);
        return request;
    }

    /** Takes each request that the server has accepted. */
    accept(request: Request, joined: string | undefined): void {
        if (!(request.subscribe ?? request.unsubscribe)) return;
        const world = request.world?.length ? request.world : (joined ?? '');
        const [handler, known] = [this.#handlers.get(request), this.#backends.get(world)];
        if (!handler) this.cancel(world);
        else if (known) known.handler = handler;
        else this.#backends.set(world, new Backend(handler));
    }

    cancel(world: string): void {
        this.#backends.get(world)?.stop();
        this.#backends.delete(world);
    }

    take(event: Event, connection: Connection): void {
        this.#backends.get(event.world)?.take(event, connection);
    }
}
