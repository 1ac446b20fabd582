import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { fromBinary } from '@bufbuild/protobuf';
import { reflect } from '@bufbuild/protobuf/reflect';
import { CompactDecoder } from '../../../client/web/dist/mirror/compact.js';
import { Prefabs } from '../../../client/web/dist/mirror/prefabs.js';
import { messageType } from '../../../client/web/dist/json/descriptors.js';
import { toPlain } from '../../../client/web/dist/json/to-plain.js';

const streams = ['compact.json', 'compact-2.json'].flatMap((name) =>
    JSON.parse(readFileSync(new URL(`../../../proto/vectors/${name}`, import.meta.url), 'utf8')),
);
assert.ok(streams.length > 0);

function decodeSnapshot(hex) {
    const type = messageType('Snapshot');
    return toPlain(reflect(type, fromBinary(type, Buffer.from(hex, 'hex'))));
}

function describe({ id, asleep, axes, vehicle }) {
    const body = { id, asleep, pose: axes.map(({ pose }) => pose), rate: axes.map(({ rate }) => rate) };
    return vehicle ? { ...body, vehicle: vehicle.values } : body;
}

for (const { name, snapshots } of streams) {
    test(`vector: ${name}`, () => {
        const prefabs = new Prefabs();
        let decoder;
        for (const { hex, bodies } of snapshots) {
            const snapshot = decodeSnapshot(hex);
            const apply = () => {
                const { full, precision, tickRate, compactVersion } = snapshot;
                if (full) decoder = new CompactDecoder(precision, tickRate, compactVersion);
                decoder.apply(snapshot, prefabs);
                return decoder.bodies.map(describe);
            };
            if (bodies) assert.deepEqual(apply(), bodies);
            else assert.throws(apply, { code: 'badResponse' });
        }
    });
}
