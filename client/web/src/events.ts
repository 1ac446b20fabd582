// What a client tells its listeners.

import type { DetentError } from './base/errors.js';
import type { Event, Telemetry } from './generated/schema.js';
import type { Changes, PropertyChange, World } from './mirror/world.js';

/** `connecting` leads to `connected` or `closed`, and so does `reconnecting`. `closed` is final. */
export type ConnectionState = 'connecting' | 'connected' | 'reconnecting' | 'closed';

export interface Reconnection {
    /** The player has its id and its bodies back. Its targets stopped when it dropped, so send an input. */
    resumed: boolean;
    /** Why the client could not join its world again, as when every seat is taken. */
    error: DetentError | undefined;
}

const ENVELOPE = ['tick', 'world', 'client', 'seq'] as const;

export type EventKind = Exclude<keyof Event, (typeof ENVELOPE)[number]>;

type WorldEvents = { [Kind in EventKind]: [detail: NonNullable<Event[Kind]>, event: Event] };

/** Each event's name, and its listeners' arguments. Every kind of the schema's `Event` is one. */
export interface ClientEvents extends WorldEvents {
    /** The error says why the connection was lost, or why it is closed. */
    state: [state: ConnectionState, error: DetentError | undefined];
    reconnected: [reconnection: Reconnection];
    /**
     * Comes before `reconnected` if the joined world has meanwhile gone on from a checkpoint. What the client saw
     * after `restoredTick` is undone. The mirror already has the world as it now is.
     */
    worldRestored: [world: World];
    /** The world has taken a snapshot in. */
    snapshot: [changes: Changes, world: World];
    /** For each of a snapshot's `changes.properties`, before `snapshot`. The world already has them all. */
    propertyChanged: [change: PropertyChange];
    telemetry: [telemetry: Telemetry];
    /** Any of the schema's events. */
    event: [event: Event];
    /** `seq` is what `input` returned. */
    inputRefused: [error: DetentError, seq: number];
}

/** Undefined for a kind that is newer than this package. */
export function kindOf(event: Event): EventKind | undefined {
    return Object.keys(event).find((key) => !(ENVELOPE as readonly string[]).includes(key)) as EventKind | undefined;
}
