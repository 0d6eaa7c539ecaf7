"""Records against the frozen dataclasses that they stand for."""

import pickle
from dataclasses import FrozenInstanceError, asdict, dataclass, field, replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from truchet.records import Record, Value


class Ours(Value):
    first: int
    second: int = 2
    third: tuple = field(default_factory=tuple)


@dataclass(frozen=True)
class Theirs:
    first: int
    second: int = 2
    third: tuple = field(default_factory=tuple)


class Unique(Record, kw_only=True):
    first: int


def outcome(kind, values, named):
    try:
        return asdict(kind(*values, **named))
    except TypeError:
        return "refused"


@given(
    st.lists(st.integers(), max_size=4), st.dictionaries(st.sampled_from(["first", "second", "third", "x"]), st.none())
)
def test_a_record_takes_and_refuses_the_arguments_that_a_dataclass_does(values, named):
    assert outcome(Ours, values, named) == outcome(Theirs, values, named)


def test_a_value_is_frozen_and_is_compared_by_its_fields():
    value = Ours(1)
    with pytest.raises(FrozenInstanceError):
        value.first = 3
    assert {value, Ours(1, 2), pickle.loads(pickle.dumps(value))} == {value}
    assert repr(replace(value, second=5)) == "Ours(first=1, second=5, third=())"
    assert replace(value, second=5) != value


def test_other_records_equal_only_themselves():
    assert Unique(first=1) != Unique(first=1)
    assert outcome(Unique, [1], {}) == "refused"
