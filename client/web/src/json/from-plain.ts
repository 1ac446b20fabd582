// Turns a message as people write it into one that can be encoded. Values' ranges are the server's to check.

import { ScalarType, type DescEnum, type DescField, type DescMessage } from '@bufbuild/protobuf';
import { reflect, type ReflectMessage } from '@bufbuild/protobuf/reflect';
import { base64Decode } from '@bufbuild/protobuf/wire';
import { DetentError } from '../base/errors.js';
import { propertyValueType, refType } from './descriptors.js';
import { fold, guess, shortName } from './spelling.js';

function refuse(path: string, message: string): never {
    throw new DetentError('invalidArgument', message, path);
}

function expected(what: string, value: unknown, path: string): never {
    let got = typeof value === 'string' ? JSON.stringify(value) : String(value);
    if (typeof value === 'object' && value !== null) got = Array.isArray(value) ? 'a list' : 'an object';
    refuse(path, `must be ${what}, got ${got}`);
}

// Protobuf's JSON mapping allows a number in quotes.
function readNumber(value: unknown, path: string): number {
    if (value === 'NaN' || value === 'Infinity' || value === '-Infinity') return Number(value);
    const quoted = typeof value === 'string' && /^-?\d+(\.\d+)?([eE][-+]?\d+)?$/.test(value);
    const number = quoted || typeof value === 'bigint' ? Number(value) : value;
    return typeof number === 'number' && Number.isFinite(number) ? number : expected('a finite number', value, path);
}

function readInteger(value: unknown, least: number, most: number, path: string): number {
    const number = readNumber(value, path);
    if (Number.isInteger(number) && number >= least && number <= most) return number;
    expected(`a whole number from ${least} to ${most}`, value, path);
}

// A bigint or a string of digits has all 64 bits, which a number would lose.
function readUint64(value: unknown, path: string): bigint {
    const exact = typeof value === 'bigint' || (typeof value === 'string' && /^\d+$/.test(value));
    if (!exact) return BigInt(readInteger(value, 0, Number.MAX_SAFE_INTEGER, path));
    const number = BigInt(value);
    return number === BigInt.asUintN(64, number) ? number : expected('a whole number of 64 bits', value, path);
}

function readBytes(value: unknown, path: string): Uint8Array {
    if (value instanceof Uint8Array) return value;
    const isBase64 = typeof value === 'string' && /^[\w+/-]*={0,2}$/.test(value) && value.length % 4 !== 1;
    return isBase64 ? base64Decode(value) : expected('a Uint8Array or base64', value, path);
}

function readScalar(type: ScalarType, value: unknown, path: string): unknown {
    switch (type) {
        case ScalarType.BOOL:
            return typeof value === 'boolean' ? value : expected('true or false', value, path);
        case ScalarType.STRING:
            return typeof value === 'string' ? value : expected('a string', value, path);
        case ScalarType.BYTES:
            return readBytes(value, path);
        case ScalarType.SINT32:
            return readInteger(value, -(2 ** 31), 2 ** 31 - 1, path);
        case ScalarType.UINT32:
            return readInteger(value, 0, 2 ** 32 - 1, path);
        case ScalarType.UINT64:
            return readUint64(value, path);
        default:
            return readNumber(value, path);
    }
}

function readEnum(type: DescEnum, value: unknown, path: string): number {
    const typed = typeof value === 'string' ? fold(value) : undefined;
    const found = type.values.find(
        ({ number, name, localName }) => number === value || fold(localName) === typed || fold(name) === typed,
    );
    const choices = () => type.values.map(shortName).filter((name) => name !== 'unspecified');
    return found?.number ?? expected(`one of ${choices().join(', ')}`, value, path);
}

function readValue(field: DescField, value: unknown, path: string): unknown {
    if (field.message) return fromPlain(field.message, value, path);
    return field.enum ? readEnum(field.enum, value, path) : readScalar(field.scalar, value, path);
}

function findField(type: DescMessage, key: string, path: string): DescField {
    const field =
        type.fields.find(({ jsonName }) => jsonName === key) ?? // the usual spelling, which is quick to find
        type.fields.find(({ name }) => fold(name) === fold(key));
    if (field) return field;
    const meant = guess(key, type.fields.map(({ jsonName }) => jsonName));
    refuse(path, meant ? `unknown key; did you mean "${meant}"?` : 'unknown key');
}

function isObject(value: unknown): value is Record<string, unknown> {
    return typeof value === 'object' && value !== null && !Array.isArray(value);
}

// Gives a reference or a property that is written bare its field.
function readObject(type: DescMessage, plain: unknown, path: string): Record<string, unknown> {
    if (isObject(plain)) return plain;
    if (type === refType) {
        if (typeof plain === 'string') return { name: plain };
        return typeof plain === 'number' ? { id: plain } : expected('a name or an id', plain, path);
    }
    if (type !== propertyValueType) expected('an object', plain, path);
    if (plain === null) return {};
    if (typeof plain === 'string') return { text: plain };
    if (typeof plain === 'boolean') return { boolean: plain };
    if (typeof plain === 'number') return { number: readNumber(plain, path) };
    expected('a number, a string, true or false', plain, path);
}

/** Throws a DetentError whose path, under `path`, is that of the first fault. */
export function fromPlain(type: DescMessage, plain: unknown, path = ''): ReflectMessage {
    const message = reflect(type, undefined, false);
    const taken = new Map<unknown, string>(); // the key that gave each field or oneof
    for (const [key, value] of Object.entries(readObject(type, plain, path))) {
        const place = path ? `${path}.${key}` : key;
        const field = findField(type, key, place);
        if (value === undefined || value === null) continue;

        const rival = taken.get(field.oneof ?? field);
        if (rival) refuse(place, `cannot go with "${rival}"`);
        taken.set(field.oneof ?? field, key);

        if (field.fieldKind === 'list') {
            if (!Array.isArray(value)) expected('a list', value, place);
            const list = message.get(field);
            for (const [i, item] of value.entries()) list.add(readValue(field, item, `${place}[${i}]`));
        } else if (field.fieldKind === 'map') {
            if (!isObject(value)) expected('an object', value, place);
            const map = message.get(field);
            for (const [name, item] of Object.entries(value))
                if (item !== undefined) map.set(name, readValue(field, item, `${place}.${name}`));
        } else {
            message.set(field, readValue(field, value, place));
        }
    }
    return message;
}
