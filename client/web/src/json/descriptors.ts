// The schema at run time.

import { createFileRegistry, fromBinary, type DescMessage } from '@bufbuild/protobuf';
import { base64Decode } from '@bufbuild/protobuf/wire';
import { FileDescriptorSetSchema } from '@bufbuild/protobuf/wkt';
import { descriptors } from '../generated/descriptors.js';

const registry = createFileRegistry(fromBinary(FileDescriptorSetSchema, base64Decode(descriptors)));

export function messageType(name: string): DescMessage {
    return registry.getMessage(`detent.v1.${name}`)!;
}

export const refType = messageType('Ref');
export const propertyValueType = messageType('PropertyValue');
