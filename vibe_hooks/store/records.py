"""Reads stored JSON back into the values that `dataclasses.asdict` made it from."""

from collections.abc import Callable
from dataclasses import is_dataclass
from functools import cache
from types import UnionType
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints

_Value = TypeVar("_Value")
_Reader = Callable[[Any], Any]

#: What reading a damaged record can raise.
DAMAGE = (LookupError, TypeError, ValueError, AttributeError, OverflowError)


def read_as(kind: type[_Value], stored: Any) -> _Value:
    """Keys that the type lacks are passed over. What does not fit it raises one of `DAMAGE`."""
    read = _reader(cast(Any, kind))
    return cast(_Value, read(stored))


@cache
def _reader(kind: Any) -> _Reader:
    if kind in (Any, object):
        return lambda value: value
    if isinstance(kind, type) and is_dataclass(kind):
        return _dataclass_reader(kind)
    origin, parts = get_origin(kind), get_args(kind)
    if origin is None:
        return cast(_Reader, kind)
    if origin is UnionType:
        return _optional_reader(_reader(parts[0]))
    if origin in (tuple, list):
        read_item = _reader(parts[0])
        return lambda items: origin(map(read_item, items))
    read_value = _reader(parts[1])
    return lambda table: {key: read_value(value) for key, value in table.items()}


def _dataclass_reader(kind: type) -> _Reader:
    readers = {name: _reader(hint) for name, hint in get_type_hints(kind).items()}

    def read(table: Any) -> Any:
        fields = {}
        for name, read_field in readers.items():
            if name in table:
                fields[name] = read_field(table[name])
        return kind(**fields)

    return read


def _optional_reader(read_present: _Reader) -> _Reader:
    def read(value: Any) -> Any:
        if value is None:
            return None
        return read_present(value)

    return read
