// Errors in words for whoever is at the page. A field's path and a server's flag are for programmers.

import { DetentError, type Role } from 'detent-client';
import { isAddressedToPlay } from '../address.js';

const BUSY = 'The server is too busy. Try again in a moment.';
const LOST = 'The connection was lost.';

const PLAIN: Partial<Record<DetentError['code'], string>> = {
    invalidArgument: 'The game does not allow that value.',
    unknownWorld: 'This game is not running.',
    unknownBody: 'That is no longer there.',
    permissionDenied: 'You are not allowed to do that.',
    limitExceeded: 'The server has reached one of its limits. Try again in a minute.',
    overloaded: BUSY,
    rateLimited: BUSY,
    shuttingDown: 'The server is shutting down.',
    replaced: 'You have joined from another tab or device.',
    unreachable: 'The server cannot be reached.',
    disconnected: LOST,
    interrupted: LOST,
    notConnected: LOST,
    timeout: LOST,
    tooSlow: 'Your connection is too slow for this game.',
};

let role: Role | undefined;

export function setRole(given: Role | undefined): void {
    role = given;
}

export function isForProgrammer(): boolean {
    return role === 'backend' && !isAddressedToPlay();
}

function whyNoSeat(path: string): string {
    if (path.endsWith('takeSeat')) return 'This world is full.';
    return path.endsWith('seat') ? 'That seat is taken.' : 'You have no seat.';
}

function plainly({ code, path, message }: DetentError): string {
    if (code === 'noSeat') return whyNoSeat(path);
    if (code === 'kicked') return `You have been removed from the game${message === 'kicked' ? '.' : `: ${message}`}`;
    if (code !== 'unauthenticated') return PLAIN[code] ?? 'That did not work.';
    return message.includes('expired') ? 'It has expired. Ask for a new one.' : 'It is not valid on this server.';
}

/** Whoever takes a seat is a player then, whatever its role. */
export function explain(error: unknown): string {
    if (!(error instanceof DetentError)) return error instanceof Error ? error.message : String(error);
    if (isForProgrammer() && error.code !== 'noSeat') return error.message;
    console.warn(error.message);
    return plainly(error);
}
