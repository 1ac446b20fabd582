// Messages to bytes and back. A WebSocket message holds one, with no length before it.

import { fromBinary, toBinary, type DescMessage } from '@bufbuild/protobuf';
import { reflect } from '@bufbuild/protobuf/reflect';
import type { ServerMessage } from '../generated/schema.js';
import { messageType } from '../json/descriptors.js';
import { fromPlain } from '../json/from-plain.js';
import { toPlain } from '../json/to-plain.js';
import type { Request } from '../requests/requests.js';

const clientMessage = messageType('ClientMessage');
const serverMessage = messageType('ServerMessage');

/** The capabilities of version 0.1.0, which lists none. It left one number free for a request. */
export const firstReleaseRequests: string[] = clientMessage.fields
    .filter(({ oneof, number }) => oneof?.name === 'request' && number <= 51 && number !== 15)
    .map(({ jsonName }) => jsonName);

export function encodeAs(type: DescMessage, plain: unknown, path?: string): Uint8Array {
    return toBinary(type, fromPlain(type, plain, path).message);
}

export function decodeAs(type: DescMessage, bytes: Uint8Array): unknown {
    return toPlain(reflect(type, fromBinary(type, bytes), false));
}

export function encode(request: Request): Uint8Array {
    return encodeAs(clientMessage, request);
}

export function decode(bytes: Uint8Array): ServerMessage {
    return decodeAs(serverMessage, bytes) as ServerMessage;
}
