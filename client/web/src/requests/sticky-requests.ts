// Sticky requests: the requests whose effect lasts as long as a connection, and so must be made again on the
// next. Only those that the server has accepted are kept. None of them is a command.

import type { Join, Ref } from '../generated/schema.js';
import type { World } from '../mirror/world.js';
import type { Init, Request } from './requests.js';

export class StickyRequests {
    /** With the latest interest. Undefined outside a world. */
    join: Init<Join> | undefined;
    /** A subscription to the joined world that came first, and that `allEvents` therefore added to. */
    beforeJoin: Request | undefined;
    readonly #events = new Map<string, Request>(); // by world
    readonly #telemetry = new Map<Ref | undefined, Request>(); // by body

    get subscriptions(): Request[] {
        return [...this.#events.values(), ...this.#telemetry.values()];
    }

    accept(request: Request, joined: World | undefined): void {
        const { join, setInterest, subscribe, unsubscribe, subscribeTelemetry } = request;
        const world = request.world?.length ? request.world : (joined?.name ?? '');
        if (join) this.join = join;
        if (join?.allEvents) {
            this.beforeJoin = this.#events.get(world);
            this.#events.delete(world);
        }
        if (setInterest && this.join) this.join = { ...this.join, interest: setInterest };
        if (subscribe) this.#events.set(world, { world, subscribe });
        if (unsubscribe) this.#events.delete(world);
        if ((subscribe ?? unsubscribe) && world === joined?.name) {
            this.join = { ...this.join, allEvents: false };
            this.beforeJoin = undefined;
        }
        if (subscribeTelemetry) {
            const { body: ref, cancel } = subscribeTelemetry;
            const body = joined?.body(ref ?? 0)?.id ?? ref;
            if (cancel) this.#telemetry.delete(body);
            else this.#telemetry.set(body, { subscribeTelemetry: { body } });
        }
    }

    cancel({ world, subscribeTelemetry }: Request): void {
        if (subscribeTelemetry) this.#telemetry.delete(subscribeTelemetry.body);
        else this.#events.delete(world ?? '');
    }

    /** Cancels what goes with being in the world. */
    leave(world: string): void {
        this.join = this.beforeJoin = undefined;
        this.#events.delete(world);
        this.#telemetry.clear();
    }
}
