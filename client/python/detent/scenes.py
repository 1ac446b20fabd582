"""What a world can be created from."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .errors import DetentError
from .schema import Message

Source = Mapping[str, Any] | str | os.PathLike[str] | bytes


def file_of(source: Source) -> Path | None:
    """As for `detentd --scene`, a file comes before a built-in scene of the same name."""
    if isinstance(source, str) and not (os.path.isfile(source) or os.path.dirname(source) or "." in source):
        return None
    return Path(source) if isinstance(source, (str, os.PathLike)) else None


def _read_text(file: Path, path: str = "") -> str:
    data = file.read_bytes()
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise DetentError("invalidArgument", f"line {line} of {file.name!r} is neither UTF-8 nor UTF-16",
                          path) from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for key, value in pairs:
        if key in members:
            named = f" of {members['name']!r}" if "name" in members else ""
            raise DetentError("invalidArgument", f"the key {key!r}{named} is given twice")
        members[key] = value
    return members


def source_fields(source: Source) -> dict[str, Any]:
    """The member of CreateWorld's `source` that stands for it. Raises OSError if its file cannot be read."""
    if isinstance(source, bytes):
        return {"checkpoint": source}
    file = file_of(source)
    if not file:
        return {"builtin_scene" if isinstance(source, str) else "scene": source}
    if file.suffix == ".detsave":
        return {"checkpoint": file.read_bytes()}
    try:
        return {"scene": json.loads(_read_text(file), object_pairs_hook=_without_repeats)}
    except (ValueError, RecursionError) as error:
        raise DetentError("invalidArgument", f"is not JSON: {error}") from None


def read_rules(rules: Message, folder: Path) -> None:
    """Reads their `file` into their `source`, as the server opens no path that a client sends."""
    if rules.file and not rules.source:
        rules.source = _read_text(folder / rules.file, "rules.file") or "\n"
