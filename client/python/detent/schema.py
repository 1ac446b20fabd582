"""The schema's messages and fields.

They are built from descriptors, in a pool of their own. So any release of protobuf can load them,
and they do not clash with a program's own copy of the schema.
"""

import re
from dataclasses import dataclass
from importlib import resources
from typing import Any

from google.protobuf import descriptor_pool, message_factory
from google.protobuf.descriptor_pb2 import DescriptorProto, FieldDescriptorProto, FileDescriptorSet

Message = Any  # of protobuf, whose class is made at run time

_SCALARS = {"DOUBLE": "float", "FLOAT": "float", "BOOL": "bool", "STRING": "str", "BYTES": "bytes"}


@dataclass(frozen=True)
class Field:
    name: str
    type: str  # of one value: a message's or an enum's name, or "float", "bool", "uint32" and so on
    shape: str  # "one", "list" or "map"
    oneof: str  # or empty. An `optional` field has one to itself.


def fold(name: str) -> str:
    """Drops letter case, underscores and hyphens, as every reader of Detent's JSON does."""
    return name.lower().replace("_", "").replace("-", "")


def _short_name(enum: str, value: str) -> str:
    first, *rest = value.lower().split("_")[len(re.findall("[A-Z]", enum)):]
    return first + "".join(word.capitalize() for word in rest)


def _read_field(message: DescriptorProto, field: FieldDescriptorProto) -> Field:
    value, shape = field, "list" if field.label == field.LABEL_REPEATED else "one"
    for entry in message.nested_type:
        if field.type_name.endswith(f".{message.name}.{entry.name}"):
            value, shape = entry.field[1], "map"
    scalar = FieldDescriptorProto.Type.Name(value.type).removeprefix("TYPE_")
    oneof = message.oneof_decl[field.oneof_index].name if field.HasField("oneof_index") else ""
    type_name = value.type_name.rpartition(".")[2] or _SCALARS.get(scalar, scalar.lower())
    return Field(field.name, type_name, shape, oneof)


def _message_class(name: str) -> Any:
    descriptor = _pool.FindMessageTypeByName(f"detent.v1.{name}")
    factory: Any = message_factory
    if hasattr(factory, "GetMessageClass"):  # since protobuf 4.22
        return factory.GetMessageClass(descriptor)
    return factory.MessageFactory(_pool).GetPrototype(descriptor)


_descriptors = resources.files("detent.generated") / "schema.binpb"
_files = FileDescriptorSet.FromString(_descriptors.read_bytes()).file
_pool: Any = descriptor_pool.DescriptorPool()
for _file in _files:
    _pool.AddSerializedFile(_file.SerializeToString())

# Each message's fields, by their folded names.
FIELDS = {message.name: {fold(field.name): _read_field(message, field) for field in message.field}
          for file in _files for message in file.message_type}
# Each enum's short names, by number.
ENUMS = {enum.name: {value.number: _short_name(enum.name, value.name) for value in enum.value}
         for file in _files for enum in file.enum_type}

ClientMessage = _message_class("ClientMessage")
ServerMessage = _message_class("ServerMessage")


def python_path(path: str) -> str:
    """Spells a path in a request as the keywords are: "teleport.angularVelocity" has "angular_velocity"."""
    parts, fields = path.split("."), FIELDS["ClientMessage"]
    for i, part in enumerate(parts):
        name, bracket, index = part.partition("[")
        field = fields.get(fold(name))
        if not field:
            break
        parts[i] = field.name + bracket + index
        fields = {} if field.shape == "map" else FIELDS.get(field.type, {})
    return ".".join(parts)
