// The types of requests and their answers.

import type { ClientMessage, Reply } from '../generated/schema.js';

/** A message as it is written to be sent: any field may be left out. */
export type Init<T> = T extends string | number | boolean | Uint8Array | undefined
    ? T
    : T extends (infer Item)[]
      ? readonly Init<Item>[]
      : { [Key in keyof T]?: Init<T[Key]> | undefined };

export type Request = Init<ClientMessage>;

export interface RequestOptions {
    /** The world that the request is about. Default: the one joined. */
    world?: string | undefined;
    /** Applies a command just before the step that produces this tick. Default: the next step. */
    atTick?: number | undefined;
    /** With `atTick`: a name by which `cancelScheduled` can drop the command while it waits. */
    tag?: string | undefined;
}

/** What `Client.request` can send. The client says hello and sends heartbeats by itself. */
export type RequestName = Exclude<keyof ClientMessage, 'seq' | keyof RequestOptions | 'hello' | 'heartbeat' | 'input'>;

// The field of the reply that each of these always has. A command's is absent if it is scheduled for later.
interface Results {
    ping: 'pong';
    listWorlds: 'worldList';
    createWorld: 'created';
    saveWorld: 'checkpoint';
    join: 'joined';
    step: 'stepped';
    getLoad: 'load';
    getTargets: 'targetList';
    getState: 'state';
    query: 'hits';
    findBodies: 'hits';
    listPlayers: 'playerList';
}

/** A reply, with the `seq` that marks the events which its request causes. */
export type Answer<Name extends RequestName = never> = Reply & { seq: number } & Required<
    Pick<Reply, Name extends keyof Results ? Results[Name] : never>
>;
