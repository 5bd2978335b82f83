"""Stored JSON as the values that `dataclasses.asdict` made it from."""

from collections.abc import Callable
from dataclasses import is_dataclass
from functools import cache
from types import UnionType
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints

_Value = TypeVar("_Value")
# What reading a damaged record can raise.
DAMAGE = (LookupError, TypeError, ValueError, AttributeError, OverflowError)


def read_as(kind: type[_Value], stored: Any) -> _Value:
    """Keys that the type lacks are passed over. What does not fit it raises."""
    return cast(_Value, _reader(cast(Any, kind))(stored))


@cache
def _reader(kind: Any) -> Callable[[Any], Any]:
    origin, parts = get_origin(kind), get_args(kind)
    if isinstance(kind, type) and is_dataclass(kind):
        fields = [(name, _reader(hint)) for name, hint in get_type_hints(kind).items()]
        return lambda table: kind(**{key: read(table[key]) for key, read in fields if key in table})
    if origin is None:
        return cast(Callable[[Any], Any], kind)
    if origin is UnionType:
        read = _reader(parts[0])
        return lambda value: None if value is None else read(value)
    if origin in (tuple, list):
        read = _reader(parts[0])
        return lambda items: origin(map(read, items))
    read = _reader(parts[1])
    return lambda table: {key: read(value) for key, value in table.items()}
