// Writes src/generated: the schema's descriptors, and a type for each message as the manual's JSON has it.
// It needs protoc, on the PATH or named by PROTOC.

import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createFileRegistry, fromBinary, ScalarType, toBinary } from '@bufbuild/protobuf';
import { FeatureSet_FieldPresence, FileDescriptorSetSchema } from '@bufbuild/protobuf/wkt';

const protoFolder = fileURLToPath(new URL('../../../proto', import.meta.url));
const outputFolder = fileURLToPath(new URL('../src/generated', import.meta.url));

const scalarTypes = { [ScalarType.BOOL]: 'boolean', [ScalarType.STRING]: 'string', [ScalarType.BYTES]: 'Uint8Array' };

// Messages that are written as their one field's value.
const bareTypes = {
    Ref: { about: 'A body or a joint, by id or name.', type: 'number | string' },
    PropertyValue: { about: 'A string has up to 256 bytes.', type: 'number | boolean | string' },
};

// Optional, since programs that were written for 0.1.0 make their messages without them.
const onlySent = new Set(['field detent.v1.ClientMessage.tag']);

// The field numbers in descriptor.proto by which protoc says what a comment is about.
const MESSAGES = 4;
const ENUMS = 5;
const MEMBERS = 2;

function compileSchema() {
    const sources = readdirSync(join(protoFolder, 'detent/v1'))
        .filter((name) => name.endsWith('.proto') && name !== 'storage.proto'); // That is the server's alone.
    const output = join(outputFolder, 'descriptors.bin');
    const options = ['--include_imports', '--include_source_info', `--descriptor_set_out=${output}`];
    execFileSync(process.env.PROTOC ?? 'protoc', [...options, ...sources.map((name) => `detent/v1/${name}`)], {
        cwd: protoFolder,
    });
    return fromBinary(FileDescriptorSetSchema, readFileSync(output));
}

function comment(file, path, indent = '') {
    const place = file.proto.sourceCodeInfo.location.find((location) => String(location.path) === String(path));
    const text = `${place.leadingComments} ${place.trailingComments}`.trim().replace(/\s+/g, ' ');
    return text && `${indent}/** ${text} */\n`;
}

function declareEnum(type, index) {
    const camelCase = (name) => name.toLowerCase().replace(/_(.)/g, (_, letter) => letter.toUpperCase());
    const values = type.values.map(
        (value, i) => `${comment(type.file, [ENUMS, index, MEMBERS, i], '    ')}    | '${camelCase(value.localName)}'`,
    );
    return `${comment(type.file, [ENUMS, index])}export type ${type.name} =\n${values.join('\n')};\n`;
}

function declareField(field) {
    const type = (field.message ?? field.enum)?.name ?? scalarTypes[field.scalar] ?? 'number';
    if (field.fieldKind === 'map') return `${field.jsonName}?: Record<string, ${type}>`;
    if (field.fieldKind === 'list') return `${field.jsonName}: ${type}[]`;
    const isOptional = field.presence !== FeatureSet_FieldPresence.IMPLICIT || onlySent.has(field.toString());
    return `${field.jsonName}${isOptional ? '?' : ''}: ${type}`;
}

function declareMessage(type, index) {
    const bare = bareTypes[type.name];
    if (bare) return `/** ${bare.about} */\nexport type ${type.name} = ${bare.type};\n`;
    const heading = comment(type.file, [MESSAGES, index]);
    if (type.fields.length === 0) return `${heading}export type ${type.name} = Record<string, never>;\n`;
    const fields = type.fields.map(
        (field, i) => `${comment(type.file, [MESSAGES, index, MEMBERS, i], '    ')}    ${declareField(field)};\n`,
    );
    return `${heading}export interface ${type.name} {\n${fields.join('')}}\n`;
}

function write(name, declarations) {
    const notice = '// Generated from proto/detent/v1 by scripts/generate.js. Do not edit.\n';
    writeFileSync(join(outputFolder, name), [notice, ...declarations].join('\n'));
}

mkdirSync(outputFolder, { recursive: true });
const descriptors = compileSchema();
const files = [...createFileRegistry(descriptors).files];
write('schema.ts', files.flatMap((file) => [...file.enums.map(declareEnum), ...file.messages.map(declareMessage)]));

for (const file of descriptors.file) file.sourceCodeInfo = undefined;
const encoded = Buffer.from(toBinary(FileDescriptorSetSchema, descriptors)).toString('base64');
write('descriptors.ts', [`export const descriptors: string = '${encoded}';\n`]);
