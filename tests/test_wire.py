"""Values keep their type and content between the processes, and only plain data crosses."""

import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from course.sandbox.wire import Disconnected, Opaque, Peer

PLAIN = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text()
    | arrays.arrays(
        st.sampled_from(["f8", "f4", "i8", "?", "c16"]), arrays.array_shapes(min_dims=0, min_side=0)
    )
    | arrays.from_dtype(np.dtype("f8"))
    | st.lists(st.floats().map(np.float64)),
    lambda inner: (
        st.lists(inner)
        | st.tuples(inner, inner)
        | st.dictionaries(st.integers() | st.text(), inner)
    ),
    max_leaves=6,
)


def received(data):
    return Peer(io.BytesIO(data), io.BytesIO(), {}, None, None).serve()


def crossed(value):
    sent = io.BytesIO()
    Peer(None, sent, {}, None, None).send("return", value)
    return received(sent.getvalue())


@given(PLAIN)
def test_plain_data_comes_back_the_same(value):
    assert repr(crossed(value)) == repr(value)


def test_generator_keeps_its_state():
    rng = np.random.default_rng(5)
    assert crossed(rng).random() == rng.random()


def test_function_keeps_its_name():
    assert crossed(received).__name__ == "received"


def test_other_objects_equal_nothing():
    class Agreeable:
        def __eq__(self, other):
            return True

    assert isinstance(crossed(Agreeable()), Opaque)
    assert crossed(Agreeable()) != 1


@pytest.mark.parametrize(
    "text",
    [b'["return", {"array": ["O", [1]]}]', b"[" * 10**5, b"7", b'["raise", 1]', b"\x80"],
    ids=lambda text: text[:12],
)
def test_nonsense_ends_the_connection(text):
    with pytest.raises(Disconnected):
        received(len(text).to_bytes(4) + (8).to_bytes(4) + text + bytes(8))
