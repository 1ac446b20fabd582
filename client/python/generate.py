"""Writes detent/generated from the schema, into the folder that is given. `./dev generate` runs it.

The result is committed, so that installing the package needs no protoc.
"""

import keyword
import re
import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Iterable, Iterator
from pathlib import Path

from google.protobuf.descriptor_pb2 import DescriptorProto, EnumDescriptorProto, FileDescriptorSet
from google.protobuf.descriptor_pb2 import FieldDescriptorProto as Field

PROTO = Path(__file__).resolve().parents[2] / "proto"
WIDTH = 110
NOTICE = '"""{} Written by `./dev generate`: do not edit."""\n'

OF_SERVER = {"ping", "list_worlds", "get_load"}
# The session sends the first two itself, the clients have their own create_world, and none has the engine.
NOT_OF_WORLD = {"hello", "heartbeat", "create_world", "predict", "list_worlds", "get_load"}
# The mirror reads only plain snapshots.
NOT_OFFERED = {("Join", "compact"), ("Join", "compact_version"), ("Join", "prefabs")}

SCALARS: dict[int, str] = {Field.TYPE_DOUBLE: "float", Field.TYPE_FLOAT: "float", Field.TYPE_BOOL: "bool",
                           Field.TYPE_STRING: "str", Field.TYPE_BYTES: "bytes"}
# Messages that are plain values in Python: how each is given, and how it is read.
BARE = {"Vec2": ("Vector", "Vec2"), "Ref": ("Ref", "int | str"),
        "PropertyValue": ("PropertyValue | None", "PropertyValue")}


def compile_schema() -> FileDescriptorSet:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["protoc", f"-I{PROTO}", f"-o{folder}/set", "--include_imports",
                        "--include_source_info", "detent/v1/protocol.proto"], check=True)
        return FileDescriptorSet.FromString(Path(folder, "set").read_bytes())


def type_name(field: Field) -> str:
    return str(field.type_name).removeprefix(".detent.v1.")


def python_name(name: str) -> str:
    return name + "_" if keyword.iskeyword(name) else name


def short_names(enum: EnumDescriptorProto) -> Iterator[str]:
    words = len(re.findall("[A-Z]", enum.name))
    for value in enum.value:
        first, *rest = value.name.lower().split("_")[words:]
        yield first + "".join(word.capitalize() for word in rest)


def in_oneof(field: Field) -> bool:
    return field.HasField("oneof_index") and not field.proto3_optional


def wrap(text: str, indent: int, hang: int = 0) -> list[str]:
    return textwrap.wrap(text, WIDTH - 3, break_long_words=False, break_on_hyphens=False,
                         initial_indent=" " * indent, subsequent_indent=" " * (indent + hang))


def pack(opening: str, items: Iterable[str], closing: str, indent: int) -> list[str]:
    """Lays out a list in brackets, on one line if it fits, and never breaks an item."""
    text = ", ".join(item.replace(" ", "\0") for item in items) + closing.replace(" ", "\0")
    lines = [opening + text] if len(opening + text) <= WIDTH else [opening, *wrap(text, indent)]
    return [line.replace("\0", " ") for line in lines]


def docstring(text: str, indent: int, more: Iterable[str] = ()) -> list[str]:
    lines = wrap('"""' + text.replace("\\", "\\\\"), indent) + list(more)
    if len(lines) == 1 and not text.endswith('"'):
        return [lines[0] + '"""']
    return [*lines, " " * indent + '"""']


class Schema:
    def __init__(self, files: FileDescriptorSet) -> None:
        self.messages: dict[str, DescriptorProto] = {}
        self.enums = {enum.name: enum for file in files.file for enum in file.enum_type}
        self._comments: dict[tuple[str, ...], tuple[str, str]] = {}
        for file in files.file:
            found = {tuple(each.path): (each.leading_comments, each.trailing_comments)
                     for each in file.source_code_info.location}
            for i, message in enumerate(file.message_type):
                self.messages[message.name] = message
                self.messages |= {f"{message.name}.{entry.name}": entry for entry in message.nested_type}
                self._comments[(message.name,)] = found[4, i]  # A path has the numbers of descriptor.proto.
                for j, field in enumerate(message.field):
                    self._comments[message.name, field.name] = found[4, i, 2, j]

    def comment(self, *names: str, leading: bool = True) -> str:
        before, after = self._comments[names]
        return " ".join(f"{before if leading else ''} {after}".split())

    def members(self, name: str) -> list[Field]:
        return [field for field in self.messages[name].field if in_oneof(field)]

    def hint(self, field: Field, given: bool, module: str = "") -> str:
        """The field's type as it is given to a method, or else as it is read from a record."""
        name = type_name(field)
        if name in self.messages and self.messages[name].options.map_entry:
            value = self.hint(self.messages[name].field[1], given, module)
            return f"{'Mapping' if given else 'dict'}[str, {value}]"
        if name in BARE:
            item = BARE[name][not given]
        elif name:
            item = "Fields" if given and name in self.messages else module + name
        else:
            item = SCALARS.get(field.type, "int")
        return f"{'Iterable' if given else 'list'}[{item}]" if field.label == Field.LABEL_REPEATED else item

    def result(self, request: Field) -> Field | None:
        """The member of Reply that the request's comments say it replies with."""
        results = {field.name: field for field in self.members("Reply")}
        requests = {field.name: field for field in self.members("ClientMessage")}
        for name in re.findall(r"[Rr]epl(?:ies with|ies as|y,) `(\w+)`", self.summary(request)):
            return results[name] if name in results else self.result(requests[name])
        return None

    def summary(self, request: Field) -> str:
        parts = self.comment(type_name(request)), self.comment("ClientMessage", request.name, leading=False)
        return " ".join(filter(None, parts))


def write_record(schema: Schema, message: DescriptorProto) -> Iterator[str]:
    is_result = message.name in map(type_name, schema.members("Reply"))
    is_listing = is_result and message.field[0].label == Field.LABEL_REPEATED
    base = schema.hint(message.field[0], False).replace("list", "Listing", 1) if is_listing else "Record"
    yield from ("", "", f"class {message.name}({base}):")
    if summary := re.split(r"(?<=[.:]) (?=[A-Z0-9])", schema.comment(message.name))[0]:
        yield from docstring(summary, 4)
    elif not message.field:
        yield "    pass"
    for index in sorted({field.oneof_index for field in message.field if in_oneof(field)}):
        yield f"    {message.oneof_decl[index].name}: str"
    for field in message.field:
        single = field.type == Field.TYPE_MESSAGE and field.label != Field.LABEL_REPEATED
        optional = field.HasField("oneof_index") or (single and type_name(field) != "Vec2")
        yield f"    {python_name(field.name)}: {schema.hint(field, False)}{' | None' * optional}"


def write_messages(schema: Schema) -> Iterator[str]:
    yield NOTICE.format("What the server sends.")
    yield "from __future__ import annotations\n\nfrom typing import Literal\n"
    yield "from ..records import Listing, PropertyValue, Record, Vec2\n"
    for name, enum in schema.enums.items():
        yield from pack(f"{name} = Literal[", (f'"{each}"' for each in short_names(enum)), "]", 4)
    written: set[str] = set()

    def write(name: str) -> Iterator[str]:  # what it holds first, as a listing's base names its item
        if name in schema.messages and name not in written and name not in BARE:
            written.add(name)
            for field in schema.messages[name].field:
                yield from write(type_name(field))
            if "." not in name:
                yield from write_record(schema, schema.messages[name])

    for name in ("Reply", "Event", "Telemetry"):
        yield from write(name)


def write_method(schema: Schema, request: Field, asynchronous: bool) -> Iterator[str]:
    message = schema.messages[type_name(request)]
    fields = [field for field in message.field if (message.name, field.name) not in NOT_OFFERED]
    names = [field.name for field in fields]
    parameters = [f"{python_name(field.name)}: {schema.hint(field, True, 'm.')} | None = None"
                  for field in fields]
    requests = [field.name for field in schema.members("ClientMessage")]
    if requests.index(request.name) >= requests.index("input"):  # The commands come last.
        parameters += ["at_tick: int | None = None"] + ["tag: str | None = None"] * ("tag" not in names)
    positional = bool(fields) and not in_oneof(fields[0]) and fields[0].type != Field.TYPE_BOOL
    if len(parameters) > positional:
        parameters.insert(positional, "*")

    result = schema.result(request)
    returned = schema.hint(result, False, "m.") if result else "int"
    yield ""
    yield from pack(f"    {'async ' * asynchronous}def {request.name}(", ["self", *parameters],
                    f") -> {returned}:", 12)
    if asynchronous:
        owner = "Client" if request.name in OF_SERVER else "World"
        yield f'        """As `detent.{owner}.{request.name}`."""'
    else:
        notes = [line for name in names if (comment := schema.comment(message.name, name))
                 for line in wrap(f"{python_name(name)}: {comment}", 12, 4)]
        summary = f"{schema.summary(request)} {'' if result else 'Returns the tick.'}".strip()
        yield from docstring(summary, 8, ["", "        Args:", *notes] if notes else [])
    last = f', "{result.name}"' if result else ""
    yield f'        return {"await " * asynchronous}self._ask("{request.name}", locals(){last})'


def write_requests(schema: Schema, asynchronous: bool) -> Iterator[str]:
    yield NOTICE.format(f"The {'asyncio' if asynchronous else 'blocking'} client's method for each request.")
    yield "# mypy: warn-return-any=False\n"
    yield "from abc import ABC, abstractmethod\nfrom collections.abc import Iterable, Mapping"
    yield "from typing import Any\n"
    yield "from ..records import PropertyValue\nfrom ..values import Fields, Ref, Vector"
    yield "from . import messages as m\n\n__tracebackhide__ = True\n\n"
    yield "class Requests(ABC):\n    @abstractmethod"
    yield (f"    {'async ' * asynchronous}def _ask"
           '(self, name: str, given: dict[str, Any], result: str = "") -> Any:')
    yield '        """Sends a request, and returns that member of its reply, or else the tick."""'
    requests = schema.members("ClientMessage")
    for owner, chosen in (("Server", [each for each in requests if each.name in OF_SERVER]),
                          ("World", [each for each in requests if each.name not in NOT_OF_WORLD])):
        yield f"\n\nclass {owner}Requests(Requests):"
        lines = (line for request in chosen for line in write_method(schema, request, asynchronous))
        next(lines)
        yield from lines


def generate(folder: Path) -> None:
    files = compile_schema()
    schema = Schema(files)
    claimed = {result.name for each in schema.members("ClientMessage") if (result := schema.result(each))}
    for field in schema.members("Reply"):
        if field.name not in claimed:
            sys.exit(f"No request's comment says: Replies with `{field.name}`.")

    modules = {"__init__": [NOTICE.format("What comes from the schema.").strip()],
               "messages": write_messages(schema),
               "blocking": write_requests(schema, False),
               "aio": write_requests(schema, True)}
    for name, lines in modules.items():
        (folder / f"{name}.py").write_text("\n".join(lines) + "\n", encoding="utf-8")
    for file in files.file:
        file.ClearField("source_code_info")
    (folder / "schema.binpb").write_bytes(files.SerializeToString())


if __name__ == "__main__":
    generate(Path(sys.argv[1]))
