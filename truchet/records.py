"""Frozen dataclasses that share their methods.

`@dataclass(frozen=True)` compiles up to six functions for each class, which took a seventh of every command's
start-up. These classes are still dataclasses to `replace`, `asdict` and type checkers.
"""

from collections.abc import Callable
from dataclasses import MISSING, FrozenInstanceError, dataclass, field, fields
from typing import TYPE_CHECKING, Any, ClassVar, dataclass_transform


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
class Record:
    """Equal only to itself, as arrays cannot be compared."""

    __dataclass_fields__: ClassVar[dict[str, Any]]
    _positional: ClassVar[tuple[str, ...]]
    _names: ClassVar[frozenset[str]]
    _defaults: ClassVar[dict[str, object]]
    _factories: ClassVar[dict[str, Callable[[], object]]]

    def __init_subclass__(cls, kw_only: bool = False) -> None:
        cls.__doc__ = cls.__doc__ or cls.__name__  # Or `dataclass` would spend long on writing one.
        dataclass(init=False, repr=False, eq=False, kw_only=kw_only)(cls)
        declared = fields(cls)
        cls._positional = tuple(each.name for each in declared if not each.kw_only)
        cls._names = frozenset(each.name for each in declared)
        cls._defaults = {each.name: each.default for each in declared if each.default is not MISSING}
        cls._factories = {each.name: each.default_factory for each in declared if each.default_factory is not MISSING}

    def __repr__(self) -> str:
        shown = (f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
        return f"{type(self).__name__}({', '.join(shown)})"

    if not TYPE_CHECKING:  # A type checker would let any argument and any attribute through.

        def __init__(self, *values, **named):
            given = dict(zip(self._positional, values, strict=False), **named)
            state = self.__dict__
            state.update(self._defaults)
            for name, make in self._factories.items():
                state[name] = make()
            state.update(given)
            if len(given) != len(values) + len(named) or state.keys() != self._names:
                raise TypeError(f"{type(self).__name__} takes {', '.join(each.name for each in fields(self))}")

        def __setattr__(self, name, value):
            raise FrozenInstanceError(f"cannot assign to {name!r}")


class Value(Record):
    """Equal to any other of its class with equal fields."""

    def _values(self) -> tuple[object, ...]:
        return tuple(getattr(self, each.name) for each in fields(self))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Value) and type(other) is type(self) and self._values() == other._values()

    def __hash__(self) -> int:
        return hash(self._values())
