"""Reads the server's messages as plain values."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, TypeVar

from .schema import ENUMS, FIELDS, Field, Message, fold

T = TypeVar("T")
PropertyValue = float | bool | str


class Vec2(NamedTuple):
    x: float
    y: float


class Record:
    """A message from the server, whose attributes are its fields.

    An enum is its short name, a vector a `Vec2`, and a reference a name or an id.
    A message, an `optional` field or a member of a `oneof` is None if it is absent.
    The name of a `oneof` gives the name of its member that is set.
    """

    _classes: ClassVar[dict[str, type["Record"]]] = {}

    def __init__(self, message: Message) -> None:
        self._message = message

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        Record._classes.setdefault(cls.__name__, cls)

    def _get(self, name: str) -> Any:
        if not name.startswith("_"):
            descriptor = self._message.DESCRIPTOR
            if name in descriptor.oneofs_by_name:
                return self._message.WhichOneof(name) or ""
            if field := FIELDS[descriptor.name].get(fold(name)):
                return read_field(self._message, field)
        raise AttributeError(f"{type(self).__name__} has no field {name!r}")

    if not TYPE_CHECKING:  # A type checker would take any attribute for a field.
        __getattr__ = _get

    def _items(self) -> Iterator[tuple[str, Any]]:
        return ((field.name, self._get(field.name)) for field, _ in self._message.ListFields())

    def to_dict(self) -> dict[str, Any]:
        """The fields that are set, with a dict in place of each record."""
        return {name: _plain(value) for name, value in self._items()}

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._message.DESCRIPTOR.fields_by_name]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and bool(other._message == self._message)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in self._items())})"


class Listing(Record, Generic[T]):
    """A record that can be used as the list that is its first field."""

    def _list(self) -> list[T]:
        return list(self._get(self._message.DESCRIPTOR.fields[0].name))

    def __iter__(self) -> Iterator[T]:
        return iter(self._list())

    def __len__(self) -> int:
        return len(self._list())

    def __getitem__(self, index: int) -> T:
        return self._list()[index]


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return value.to_dict() if isinstance(value, Record) else value


def read_value(type_name: str, value: Any) -> Any:
    if type_name in ENUMS:
        return ENUMS[type_name].get(value, str(value))  # Later servers add values.
    if type_name not in FIELDS:
        return value
    if type_name == "Vec2":
        return Vec2(value.x, value.y)
    if type_name in ("Ref", "PropertyValue"):
        return next((bare for _, bare in value.ListFields()), None)
    return Record._classes.get(type_name, Record)(value)


def read_field(message: Message, field: Field) -> Any:
    value = getattr(message, field.name)
    if field.shape == "list":
        return [read_value(field.type, item) for item in value]
    if field.shape == "map":
        return {key: read_value(field.type, value[key]) for key in sorted(value)}
    may_be_absent = field.oneof or (field.type in FIELDS and field.type != "Vec2")
    return None if may_be_absent and not message.HasField(field.name) else read_value(field.type, value)
