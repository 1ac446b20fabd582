// What a client needs of a predictor. `detent-client/predict` has the only one, and nothing here imports it.

import type { ServerMessage } from './generated/schema.js';
import type { Connection } from './transport/connection.js';

/** Times are in milliseconds. */
export interface Predictor {
    /** Takes each message once the client has dealt with it. */
    received(message: ServerMessage, bytes: Uint8Array, time: number, connection: Connection): void;
    /** The tick for an input that is sent now, if any. */
    stamp(): number | undefined;
    sentInput(bytes: Uint8Array): void;
}

/** Names the method of a client that gives it a predictor or takes it away, and returns its connection. */
export const usePredictor = Symbol('usePredictor');
