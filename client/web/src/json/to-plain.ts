// Turns a decoded message into the plain object that generated/schema.ts describes.

import type { DescField } from '@bufbuild/protobuf';
import type { ReflectMessage } from '@bufbuild/protobuf/reflect';
import { FeatureSet_FieldPresence } from '@bufbuild/protobuf/wkt';
import { propertyValueType, refType } from './descriptors.js';
import { shortName } from './spelling.js';

function plainValue(field: DescField, value: unknown): unknown {
    if (field.message) return toPlain(value as ReflectMessage);
    if (field.enum) {
        const known = field.enum.value[value as number];
        return known ? shortName(known) : String(value);
    }
    // The schema's 64-bit fields are ticks, counts and microseconds, none of which nears 2⁵³.
    return typeof value === 'bigint' ? Number(value) : value;
}

export function toPlain(message: ReflectMessage): unknown {
    const plain: Record<string, unknown> = {};
    for (const field of message.fields) {
        if (field.fieldKind === 'list') {
            plain[field.jsonName] = Array.from(message.get(field), (item) => plainValue(field, item));
        } else if (field.fieldKind === 'map') {
            const entries = Array.from(message.get(field), ([key, item]) => [key, plainValue(field, item)]);
            if (entries.length > 0) plain[field.jsonName] = Object.fromEntries(entries);
        } else if (field.presence === FeatureSet_FieldPresence.IMPLICIT || message.isSet(field)) {
            plain[field.jsonName] = plainValue(field, message.get(field));
        }
    }
    if (message.desc === propertyValueType) return plain.number ?? plain.boolean ?? plain.text ?? null;
    return message.desc === refType ? (plain.id ?? plain.name) : plain;
}
