import type { ErrorCode, Error as Refusal } from '../generated/schema.js';

/** What can go wrong on this side of the wire. */
export type LocalErrorCode =
    /** No connection could be made, or the server never said welcome. */
    | 'unreachable'
    /** The connection broke, or the server fell silent. */
    | 'disconnected'
    /** The connection ended before the answer came. The request may or may not have taken effect. */
    | 'interrupted'
    /** The request was not sent, as the client's state is not `connected`. */
    | 'notConnected'
    /** The server sent something that makes no sense. */
    | 'badResponse'
    /** `close` was called. */
    | 'closed';

/** Every failure of this package. Later servers add codes: treat one that you do not know as a refusal. */
export class DetentError extends Error {
    override readonly name = 'DetentError';

    constructor(
        readonly code: ErrorCode | LocalErrorCode,
        message: string,
        /** The field at fault, as in `spawn.shapes[0].circle.radius`. May be empty. */
        readonly path = '',
    ) {
        super(path ? `${path}: ${message}` : message);
    }
}

export function fromRefusal({ code, message, path }: Refusal): DetentError {
    return new DetentError(code, message, path);
}

/** Gives anything that was thrown a code, unless it has one. */
export function fromThrown(thrown: unknown, code: DetentError['code']): DetentError {
    if (thrown instanceof DetentError) return thrown;
    return new DetentError(code, thrown instanceof Error ? thrown.message : String(thrown));
}
