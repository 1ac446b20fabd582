// detent-client/predict: runs the server's own engine ahead of it, so that inputs show at once.

import { DetentError } from '../base/errors.js';
import type { Client } from '../client.js';
import type { Engine } from './core.js';
import { compile, Instance, type Compiled } from './link.js';
import { ClientPrediction, obstacle, type Prediction } from './prediction.js';

export type { PredictionStats } from './core.js';
export type { Prediction, PredictionEvents } from './prediction.js';

const predictions = new WeakMap<Client, ClientPrediction>();
let compiled: Promise<Compiled> | undefined;

async function startEngine(): Promise<Engine> {
    try {
        compiled ??= import('../generated/engine.js').then(({ engine }) => compile(engine));
        return await Instance.start(await compiled);
    } catch (error) {
        compiled = undefined;
        throw new DetentError('unsupported', `cannot load the predictor: ${String(error)}`);
    }
}

/**
 * Starts predicting for a client that has joined a world as a player. Once it resolves, `Client.input` stamps each
 * input with its tick, and `World.interpolate` gives predicted poses. For one client it always gives the same object.
 */
export async function predict(client: Client): Promise<Prediction> {
    const prediction = predictions.get(client) ?? new ClientPrediction(client);
    predictions.set(client, prediction);
    // Anything can happen during each wait.
    for (let engine: Engine | undefined; ; ) {
        if (client.state !== 'connected') {
            await client.ready();
            continue;
        }
        const reason = obstacle(client);
        if (reason) throw reason;
        if (engine ?? !prediction.isStopped) return prediction.run(engine).then(() => prediction);
        engine = await startEngine();
    }
}
