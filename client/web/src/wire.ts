// Messages to bytes and back. A WebSocket message holds one, with no length before it.

import { fromBinary, toBinary } from '@bufbuild/protobuf';
import { reflect } from '@bufbuild/protobuf/reflect';
import { messageType } from './descriptors.js';
import { fromPlain } from './from-plain.js';
import type { ServerMessage } from './generated/schema.js';
import type { Request } from './requests.js';
import { toPlain } from './to-plain.js';

const clientMessage = messageType('ClientMessage');
const serverMessage = messageType('ServerMessage');

export function encode(request: Request): Uint8Array {
    return toBinary(clientMessage, fromPlain(clientMessage, request).message);
}

export function decode(bytes: Uint8Array): ServerMessage {
    return toPlain(reflect(serverMessage, fromBinary(serverMessage, bytes), false)) as ServerMessage;
}
