"""Turns values as people write them into a message. Their ranges are the server's to check."""

import difflib
import math
import numbers
import re
import reprlib
from collections.abc import Iterable, Mapping, Set
from typing import Any, NoReturn

from .errors import DetentError
from .mirror import BodyState
from .records import Record
from .schema import ENUMS, FIELDS, Field, Message, fold

__tracebackhide__ = True

Fields = Mapping[str, Any] | Record  # a message, with keys in snake_case or camelCase
Ref = str | int | BodyState  # a name or an id
Vector = Iterable[float] | Mapping[str, float]  # (x, y), or {"x": x, "y": y}

_RANGES = {"uint32": range(2**32), "uint64": range(2**64), "sint32": range(-2**31, 2**31),
           "int32": range(-2**31, 2**31), "sint64": range(-2**63, 2**63), "int64": range(-2**63, 2**63)}
_QUOTED_NUMBER = re.compile(r"-?\d{1,40}(\.\d+)?([eE][-+]?\d+)?")  # as protobuf's JSON allows


def _expected(what: str, value: object, path: str) -> NoReturn:
    raise DetentError("invalidArgument", f"must be {what}, got {reprlib.repr(value)}", path)


def suggest(typed: str, names: Iterable[str]) -> str:
    """The end of an error's sentence, if one of the names is near what was typed."""
    return "".join(f"; did you mean {name!r}?" for name in difflib.get_close_matches(typed, list(names), 1))


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, (str, bytes, Mapping))


def _number(value: Any, path: str) -> Any:
    if isinstance(value, str) and _QUOTED_NUMBER.fullmatch(value):
        return int(value) if value.lstrip("-").isdigit() else float(value)
    is_number = isinstance(value, (int, float, numbers.Real)) and not isinstance(value, bool)
    if not is_number:
        _expected("a number", value, path)
    is_finite = value.bit_length() < 1024 if isinstance(value, int) else math.isfinite(value)
    return value if is_finite else _expected("a finite number", value, path)


def _enum(name: str, value: Any, path: str) -> int:
    for number, short in ENUMS[name].items():
        if isinstance(value, str) and fold(value) in (fold(short), fold(name + short)):
            return int(number)
        if isinstance(value, numbers.Real) and not isinstance(value, bool) and value == number:
            return int(number)
    choices = ", ".join(each for each in ENUMS[name].values() if each != "unspecified")
    _expected(f"one of {choices}", value, path)


def _scalar(type_name: str, value: Any, path: str) -> Any:
    if type_name == "float":
        return float(_number(value, path))
    if span := _RANGES.get(type_name):
        number = _number(value, path)
        if number != int(number) or int(number) not in span:
            _expected(f"a whole number from {span[0]} to {span[-1]}", value, path)
        return int(number)
    if type_name == "bool":
        return value if isinstance(value, bool) else _expected("True or False", value, path)
    if type_name == "bytes":
        return bytes(value) if isinstance(value, (bytes, bytearray)) else _expected("bytes", value, path)
    if type_name == "str":
        is_text = isinstance(value, str) and not re.search("[\0\ud800-\udfff]", value)
        return value if is_text else _expected("a string of UTF-8 with no NUL", value, path)
    return _enum(type_name, value, path)


def _spell_out(type_name: str, value: Any, path: str) -> Mapping[str, Any]:
    """Gives what is written bare its fields."""
    if isinstance(value, Mapping):
        return value
    if isinstance(value, Record):
        return value.to_dict()
    if type_name == "Vec2":
        pair = list(value) if _is_list(value) and not isinstance(value, Set) else []  # A set has no order.
        return dict(zip("xy", pair)) if len(pair) == 2 else _expected("a pair (x, y)", value, path)
    if type_name == "Ref":
        if isinstance(value, (BodyState, numbers.Integral)):
            return {"id": value.id if isinstance(value, BodyState) else value}
        return {"name": value} if isinstance(value, str) else _expected("a name or an id", value, path)
    if type_name != "PropertyValue":
        _expected("a dict", value, path)
    if value is None:
        return {}
    for name, kind in (("boolean", bool), ("text", str), ("number", numbers.Real)):
        if isinstance(value, kind):
            return {name: value}
    _expected("a number, a string, True, False or None", value, path)


def _set(message: Message, field: Field, value: Any, path: str) -> None:
    if field.shape == "map":
        for key, item in (value if isinstance(value, Mapping) else _expected("a dict", value, path)).items():
            fill(getattr(message, field.name)[_scalar("str", key, path)], field.type, item, f"{path}.{key}")
    elif field.shape == "list":
        items = getattr(message, field.name)
        for i, item in enumerate(value if _is_list(value) else _expected("a list", value, path)):
            if field.type in FIELDS:
                fill(items.add(), field.type, item, f"{path}[{i}]")
            else:
                items.append(_scalar(field.type, item, f"{path}[{i}]"))
    elif field.type in FIELDS:
        fill(getattr(message, field.name), field.type, value, path)
    else:
        setattr(message, field.name, _scalar(field.type, value, path))


def fill(message: Message, type_name: str, value: Any, path: str = "") -> Message:
    """Sets a message's fields, but for those that are None. An error has the path of the first fault."""
    message.SetInParent()
    fields = FIELDS[type_name]
    taken: dict[str, str] = {}  # the key that gave each field or oneof
    for key, item in _spell_out(type_name, value, path).items():
        place = f"{path}.{key}" if path else key
        field = fields.get(fold(str(key)))
        if not field:
            hint = suggest(str(key), (each.name for each in fields.values()))
            raise DetentError("invalidArgument", f"unknown key{hint}", place)
        if item is not None:
            if (rival := taken.setdefault(field.oneof or field.name, key)) != key:
                raise DetentError("invalidArgument", f"cannot go with {rival!r}", place)
            _set(message, field, item, place)
    return message
