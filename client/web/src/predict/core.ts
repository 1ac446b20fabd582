// One predictor of client/predict/core, through client/predict/wasm/exports.c. Times are in milliseconds.

import { fromRefusal, type DetentError } from '../base/errors.js';
import type { BodyInfo, Error as Refusal, WheelPose } from '../generated/schema.js';
import { messageType } from '../json/descriptors.js';
import type { Pose } from '../mirror/world.js';
import { decodeAs } from '../transport/wire.js';
import type { Instance } from './link.js';

export interface PredictionStats {
    /** s */
    roundTrip: number;
    /** Seconds by which the prediction is ahead of the last snapshot. */
    lead: number;
    /** Seconds by which inputs have lately arrived before their ticks. */
    earliness: number;
    /** Metres between the seat as it was first predicted for a tick, and as the server had it. */
    error: number;
    /** How many times that has been measured. */
    errors: number;
    /** How many stamped inputs the server has had, and how many of them came after their ticks. */
    inputs: number;
    lateInputs: number;
    /** It has heard nothing for too long, and holds still. */
    stalled: boolean;
}

/** As `predicted_body` in predictor.h. */
export interface PredictedBody extends Pose {
    id: number;
    replaces: number;
    hidden: boolean;
    weight: number;
}

export interface Frame {
    tick: number;
    bodies: PredictedBody[];
}

interface Exports {
    create(now: number): number;
    destroy(self: number): void;
    receive(self: number, message: number, size: number, now: number): void;
    is_ready(self: number): number;
    stamp(self: number, now: number): number;
    note_sent(self: number, message: number, size: number, now: number): void;
    probe(self: number, now: number): number;
    spawn(self: number, request: number, size: number, now: number): number;
    show(self: number, now: number): number;
    read_stats(self: number): number;
}

export type Engine = Instance<Exports>;

class Numbers {
    readonly #list: Float64Array;
    #index = 0;

    constructor({ memory: { buffer } }: Engine, address: number) {
        this.#list = new Float64Array(buffer, address + 8, new Float64Array(buffer, address, 1)[0]);
    }

    get more(): boolean {
        return this.#index < this.#list.length;
    }

    readonly next = (): number => this.#list[this.#index++]!;
}

export function readStats(next: () => number): PredictionStats {
    return {
        roundTrip: next(),
        lead: next(),
        earliness: next(),
        error: next(),
        errors: next(),
        inputs: next(),
        lateInputs: next(),
        stalled: next() !== 0,
    };
}

function readWheel(next: () => number): WheelPose {
    return { x: next(), y: next(), jounce: next(), steer: next(), roll: next(), grounded: next() !== 0 };
}

function readBody(next: () => number): PredictedBody {
    return {
        id: next(),
        replaces: next(),
        hidden: next() !== 0,
        weight: next(),
        x: next(),
        y: next(),
        angle: next(),
        wheels: Array.from({ length: next() }, () => readWheel(next)),
    };
}

export class Core {
    readonly #engine: Engine;
    readonly #exports: Exports;
    readonly #self: number;
    #latest = -Infinity;

    constructor(engine: Engine) {
        this.#engine = engine;
        this.#exports = engine.exports;
        this.#self = this.#exports.create(this.#now());
    }

    get isReady(): boolean {
        return this.#exports.is_ready(this.#self) !== 0;
    }

    get stats(): PredictionStats {
        return readStats(new Numbers(this.#engine, this.#exports.read_stats(this.#self)).next);
    }

    destroy(): void {
        this.#exports.destroy(this.#self);
    }

    /** Returns the tick of a heartbeat to send, or 0. */
    receive(message: Uint8Array, time: number): number {
        this.#engine.lend(message, (...bytes) => this.#exports.receive(this.#self, ...bytes, this.#now(time)));
        return this.#exports.probe(this.#self, this.#now());
    }

    stamp(): number {
        return this.#exports.stamp(this.#self, this.#now());
    }

    noteSent(message: Uint8Array): void {
        this.#engine.lend(message, (...bytes) => this.#exports.note_sent(this.#self, ...bytes, this.#now()));
    }

    spawn(request: Uint8Array): BodyInfo | DetentError {
        const list = this.#engine.lend(request, (...bytes) => this.#exports.spawn(this.#self, ...bytes, this.#now()));
        const { next } = new Numbers(this.#engine, list);
        const id = next();
        const result = new Uint8Array(this.#engine.memory.buffer, next(), next()).slice();
        if (id) return decodeAs(messageType('BodyInfo'), result) as BodyInfo;
        return fromRefusal(decodeAs(messageType('Error'), result) as Refusal);
    }

    show(time: number): Frame {
        const numbers = new Numbers(this.#engine, this.#exports.show(this.#self, this.#now(time)));
        const frame: Frame = { tick: numbers.next(), bodies: [] };
        while (numbers.more) frame.bodies.push(readBody(numbers.next));
        return frame;
    }

    // In seconds. It may not go back, and a frame's time is earlier than that of a key or a message just before.
    #now(time = performance.now()): number {
        if (time > this.#latest) this.#latest = time;
        return this.#latest / 1000;
    }
}
