import { DetentError } from '../base/errors.js';
import type { Scene } from '../generated/schema.js';
import { messageType } from './descriptors.js';
import { fromPlain } from './from-plain.js';
import { toPlain } from './to-plain.js';

// JSON starts with an ASCII character, so without a byte-order mark a zero byte gives UTF-16 away.
function decodeText(bytes: Uint8Array): string {
    const [first, second] = bytes;
    if (first === 0xfe || first === 0) return new TextDecoder('utf-16be', { fatal: true }).decode(bytes);
    return new TextDecoder(first === 0xff || second === 0 ? 'utf-16le' : 'utf-8', { fatal: true }).decode(bytes);
}

function parseJson(source: string | Uint8Array): unknown {
    try {
        return JSON.parse(typeof source === 'string' ? source.replace(/^\uFEFF/, '') : decodeText(source));
    } catch (error) {
        throw new DetentError('invalidArgument', `the scene is not JSON: ${(error as Error).message}`);
    }
}

/**
 * Reads a scene file's text, its bytes, or its parsed JSON, for `createWorld`.
 * Throws a DetentError with the path of a wrong key or type. The server checks the values' ranges.
 * If the scene has `rules.file`, read that file into `rules.source` yourself.
 */
export function parseScene(source: string | Uint8Array | ArrayBuffer | object): Scene {
    if (source instanceof ArrayBuffer) source = new Uint8Array(source);
    const json = typeof source === 'string' || source instanceof Uint8Array ? parseJson(source) : source;
    return toPlain(fromPlain(messageType('Scene'), json)) as Scene;
}
