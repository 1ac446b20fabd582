// The client reads all that Google's protobuf library prints as JSON.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { fromBinary, toBinary } from '@bufbuild/protobuf';
import { messageType } from '../../../client/web/dist/json/descriptors.js';
import { fromPlain } from '../../../client/web/dist/json/from-plain.js';
import { test } from '../support/servers.js';

test('every message, in every form of canonical JSON, encodes as it does for Google', () => {
    const script = fileURLToPath(new URL('../../system/json/samples.py', import.meta.url));
    const samples = JSON.parse(execFileSync('/usr/bin/python3', [script], { maxBuffer: Infinity }));
    assert.ok(samples.some(([name]) => name === 'Scene'));
    for (const [name, text, bytes] of samples) {
        const type = messageType(name);
        const encoded = toBinary(type, fromPlain(type, JSON.parse(text)).message);
        assert.deepEqual(encoded, toBinary(type, fromBinary(type, Buffer.from(bytes, 'base64'))), `${name} ${text}`);
    }
});

test('an integer beyond 64 bits is refused, and does not wrap', () => {
    for (const clientTime of ['18446744073709551616', -1n, '-1', 2 ** 53])
        assert.throws(() => fromPlain(messageType('Ping'), { clientTime }), { path: 'clientTime' });
});
