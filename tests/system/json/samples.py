"""Samples of every message in the schema, in each way that protobuf's JSON mapping can write them.

As a program, it prints them as a list of [type, JSON, bytes in base64], for the TypeScript client's test.
"""

import base64
import json
import os
import random
import subprocess
from pathlib import Path

from google.protobuf import descriptor_pb2, json_format, message_factory
from google.protobuf.descriptor import FieldDescriptor as Field

SOURCE = Path(__file__).resolve().parents[3]

SCALARS = {
    Field.TYPE_DOUBLE: [0.0, 0.1, 0.1 + 0.2, -1e300, 5e-324, float("inf"), -float("inf")],
    Field.TYPE_FLOAT: [0.0, 0.1, -1.5707964, 16777216.0, 1e38, float("inf")],
    Field.TYPE_UINT32: [0, 1, 2**32 - 1],
    Field.TYPE_FIXED32: [0, 1, 2**32 - 1],
    Field.TYPE_SINT32: [0, -2**31, 2**31 - 1],
    Field.TYPE_UINT64: [0, 7, 2**53 + 1, 2**63, 2**64 - 1],
    Field.TYPE_BOOL: [False, True],
    Field.TYPE_STRING: ["", "12", 'a "b"\n\\', "\u00e9\u202e\U0001f3b2"],
    Field.TYPE_BYTES: [b"", b"\xfb", b"\xfb\xff", b"\xfb\xff\x00"],
}


def load_schema():
    files = sorted(f"detent/v1/{path.name}" for path in (SOURCE / "proto/detent/v1").glob("*.proto"))
    protoc = [os.environ.get("PROTOC", "protoc"), "--include_imports", "--descriptor_set_out=/dev/stdout"]
    compiled = subprocess.check_output(protoc + files, cwd=SOURCE / "proto")
    described = descriptor_pb2.FileDescriptorSet.FromString(compiled)
    return {name.split(".")[-1]: kind for name, kind in message_factory.GetMessages(described.file).items()}


TYPES = load_schema()


def value_field(field):
    """That of a map's entries, or None for any other field."""
    entry = field.message_type
    return entry.fields_by_name["value"] if entry and entry.GetOptions().map_entry else None


def gather(field, values):
    """As a repeated field takes them. A map has only one, as the order of more is not defined."""
    return {'a "b" \u00e9': values[-1]} if value_field(field) else values


def values_of(field, chance):
    if value_field(field):
        return values_of(value_field(field), chance)
    if field.enum_type:
        return [value.number for value in field.enum_type.values]
    if field.message_type:
        kind = TYPES[field.message_type.name]
        return [kind(), at_random(kind, chance)]
    return SCALARS[field.type]


def at_random(kind, chance):
    fields = kind.DESCRIPTOR.fields
    given = {}
    for field in chance.sample(list(fields), min(len(fields), 3)):
        value = chance.choice(values_of(field, chance))
        given[field.name] = gather(field, [value]) if field.label == Field.LABEL_REPEATED else value
    return kind(**given)


def messages_of(kind, chance):
    """Each field alone with each of its values, and then some together."""
    for field in kind.DESCRIPTOR.fields:
        values = values_of(field, chance)
        for value in [gather(field, values)] if field.label == Field.LABEL_REPEATED else values:
            yield kind(**{field.name: value})
    yield at_random(kind, chance)


def respell(field, value):
    if value_field(field):
        return {key: respell(value_field(field), item) for key, item in value.items()}
    if isinstance(value, list):
        return [respell(field, item) for item in value]
    if field.message_type:
        return unusual_form(field.message_type, value)
    if field.type == Field.TYPE_BYTES:
        return value.replace("+", "-").replace("/", "_").rstrip("=")
    return repr(value) if type(value) in (int, float) and not field.enum_type else value


def unusual_form(descriptor, plain):
    """Numbers in quotes, bytes in URL-safe base64 with no padding, and null for what is absent."""
    return {field.name: respell(field, plain[field.name]) if field.name in plain else None
            for field in descriptor.fields}


def samples():
    """Yields (message, JSON)."""
    chance = random.Random(1)
    for _, kind in sorted(TYPES.items()):
        for message in messages_of(kind, chance):
            terse = json_format.MessageToDict(message, preserving_proto_field_name=True,
                                              use_integers_for_enums=True)
            for form in (json_format.MessageToDict(message), terse, unusual_form(kind.DESCRIPTOR, terse),
                         json_format.MessageToDict(message, including_default_value_fields=True)):
                yield message, json.dumps(form)


if __name__ == "__main__":
    print(json.dumps([[message.DESCRIPTOR.name, text, base64.b64encode(message.SerializeToString()).decode()]
                      for message, text in samples()
                      if not message.DESCRIPTOR.file.name.endswith("storage.proto")]))
