// Keeps a core running for a client, in whichever world it is a player, and on whichever connection.

import { Emitter } from '../base/emitter.js';
import { DetentError } from '../base/errors.js';
import type { Client } from '../client.js';
import type { ServerMessage, SpawnPrefab } from '../generated/schema.js';
import { messageType } from '../json/descriptors.js';
import type { Mirror } from '../mirror/mirror.js';
import type { MirroredBody } from '../mirror/mirrored-body.js';
import type { WorldBody } from '../mirror/world.js';
import { usePredictor, type Predictor } from '../predictor.js';
import type { Init } from '../requests/requests.js';
import type { Connection } from '../transport/connection.js';
import { encodeAs } from '../transport/wire.js';
import { Core, readStats, type Engine, type PredictionStats } from './core.js';
import { Overlay } from './overlay.js';

export interface PredictionEvents {
    /** Prediction has failed and stopped, and the world is interpolated as before. `predict` starts it again. */
    error: [error: DetentError];
    /** From this frame on, the server's body is shown in place of one that `spawn` returned. */
    replaced: [standIn: WorldBody, body: WorldBody];
}

/** It goes on after a reconnection, and in any world that the client later joins as a player. */
export interface Prediction extends Pick<Emitter<PredictionEvents>, 'on' | 'off'> {
    /** That the last `World.interpolate` predicted, with its fraction. 0 if it predicted nothing, as when paused. */
    readonly tick: number;
    /** Those of `World.shown` whose poses it predicted. */
    readonly bodies: ReadonlySet<WorldBody>;
    /** Since the last join. Only `World.interpolate` runs the prediction, so without it no error is measured. */
    readonly stats: PredictionStats;

    /**
     * Shows a body that the server is expected to spawn for an input that is sent now. It sends nothing. The body
     * is in `World.shown` until the server's takes its place, or for a moment if none comes. It has
     * the request's properties, but not the prefab's.
     * Returns undefined if it cannot be predicted now, as in a paused world. Throws if the request is not valid.
     */
    spawn(request: Init<SpawnPrefab>): WorldBody | undefined;

    /** Goes back to interpolation alone. */
    stop(): void;
}

// From one join to the next.
interface Run {
    core: Core;
    overlay: Overlay;
    connection: Connection;
}

const PASSING_FAULTS = new Set<DetentError['code']>(['wrongState', 'unknownBody', 'limitExceeded']);

/** Why the client cannot predict, if it cannot. */
export function obstacle(client: Client): DetentError | undefined {
    if (!client.hasCapability('predict')) return new DetentError('unsupported', 'the server is too old to predict');
    if (!client.world) return new DetentError('wrongState', 'join a world before predicting');
    if (client.world.player) return undefined;
    return new DetentError('wrongState', 'only a player can predict: join with takeSeat or asPlayer');
}

export class ClientPrediction extends Emitter<PredictionEvents> implements Prediction, Predictor {
    readonly #client: Client;
    #engine: Engine | undefined; // until it stops
    #run: Run | undefined;
    #waiting: { resolve(): void; reject(error: DetentError): void }[] = [];
    #stopWatching: (() => void) | undefined;

    constructor(client: Client) {
        super();
        this.#client = client;
    }

    get tick(): number {
        return this.#run?.overlay.tick ?? 0;
    }

    get bodies(): ReadonlySet<WorldBody> {
        return this.#run?.overlay.bodies ?? new Set();
    }

    get stats(): PredictionStats {
        return this.#use(({ core }) => core.stats) ?? readStats(() => 0);
    }

    get isStopped(): boolean {
        return !this.#engine;
    }

    /** Resolves once it is ready. It takes the engine only if it is stopped. The client must be connected. */
    run(engine: Engine | undefined): Promise<void> {
        return new Promise((resolve, reject) => {
            this.#waiting.push({ resolve, reject });
            if (this.isStopped) this.#start(engine!);
            else if (this.#use(({ core }) => core.isReady)) this.#waiting.pop()!.resolve();
        });
    }

    stop(): void {
        this.#halt(new DetentError('closed', 'prediction was stopped'));
    }

    spawn(request: Init<SpawnPrefab>): WorldBody | undefined {
        const bytes = encodeAs(messageType('SpawnPrefab'), request, 'spawnPrefab');
        const result = this.#use(({ core }) => core.spawn(bytes));
        if (!(result instanceof DetentError)) return result && this.#run?.overlay.addStandIn(result, request);
        if (PASSING_FAULTS.has(result.code)) return undefined;
        throw result;
    }

    received({ reply, prediction }: ServerMessage, bytes: Uint8Array, time: number, connection: Connection): void {
        if (reply?.joined || (this.#run && this.#run.overlay.world !== this.#client.world)) {
            this.#end();
            this.#begin(connection);
            return;
        }
        this.#use(({ core }) => {
            const atTick = core.receive(bytes, time);
            if (atTick) connection.send({ atTick, heartbeat: {} });
            if (prediction && core.isReady) for (const each of this.#waiting.splice(0)) each.resolve();
        });
    }

    stamp(): number | undefined {
        return this.#use(({ core }) => core.stamp()) || undefined;
    }

    sentInput(bytes: Uint8Array): void {
        this.#use(({ core }) => core.noteSent(bytes));
    }

    #start(engine: Engine): void {
        this.#engine = engine;
        this.#stopWatching = this.#client.on('state', (state, error) => {
            if (state === 'closed') this.#halt(error!);
        });
        this.#begin(this.#client[usePredictor](this));
    }

    #begin(connection: Connection): void {
        const reason = obstacle(this.#client);
        if (reason?.code === 'unsupported') return this.#fail(reason);
        if (reason) return this.#reject(reason);
        const world = this.#client.world as Mirror;
        const run = this.#guard(() => ({ core: new Core(this.#engine!), overlay: new Overlay(world), connection }));
        if (!run) return;
        this.#run = run;
        world.amendFrame = this.#amendFrame.bind(this);
        connection.request({ predict: {} }).catch((error: DetentError) => {
            // If the world or the connection has gone, there may be another.
            if (this.#run === run && !connection.ended) this.#fail(error);
        });
    }

    #amendFrame(shown: MirroredBody[], time: number): void {
        const frame = this.#run && this.#guard(() => this.#run!.core.show(time));
        for (const pair of frame ? this.#run!.overlay.apply(frame, shown) : []) this.emit('replaced', ...pair);
    }

    #end(): void {
        const run = this.#run;
        this.#run = undefined;
        if (!run) return;
        run.overlay.world.amendFrame = undefined;
        if (this.#engine) this.#guard(() => run.core.destroy());
    }

    // A listener can send an input as the client joins, before `received` has heard of that.
    #use<Result>(action: (run: Run) => Result): Result | undefined {
        const run = this.#run;
        if (!run || run.overlay.world !== this.#client.world || run.connection.ended) return undefined;
        return this.#guard(() => action(run));
    }

    // After a trap, nothing in the engine's memory can be trusted.
    #guard<Result>(action: () => Result): Result | undefined {
        try {
            return action();
        } catch (error) {
            this.#fail(new DetentError('unsupported', `the predictor has failed: ${String(error)}`));
            return undefined;
        }
    }

    #fail(error: DetentError): void {
        this.#halt(error);
        this.emit('error', error);
    }

    #halt(reason: DetentError): void {
        if (!this.#engine) return;
        this.#engine = undefined;
        const connection = this.#run?.connection;
        this.#end();
        this.#stopWatching?.();
        this.#client[usePredictor](undefined);
        connection?.request({ predict: { stop: true } }).catch(() => undefined); // It may have ended already.
        this.#reject(reason);
    }

    #reject(reason: DetentError): void {
        for (const each of this.#waiting.splice(0)) each.reject(reason);
    }
}
