"""Random arrays that lie the same on the host and on the device."""

from dataclasses import dataclass

import numpy as np
from hypothesis import strategies as st

import yoke

NOT_COMPLEX = ["f4", "i4", "u1", "?", "i1", "i2", "u2", "u4", "i8", "u8", "f2", "f8"]
DTYPES = [*NOT_COMPLEX, "c8", "c16"]


@dataclass
class Case:
    shape: tuple
    dtype: str
    step: int  # Along the last axis.
    special: bool  # Whether reals have infinities, NaN and both zeros among them.
    seed: int

    def __post_init__(self):
        rng = np.random.default_rng(self.seed)
        shape = (*self.shape[:-1], *(extent * abs(self.step) for extent in self.shape[-1:]))
        kind = np.dtype(self.dtype).kind
        values = rng.normal(0, 3 if kind in "fc" else 20, (2, *shape))
        if self.special and kind == "f":
            odd = rng.choice([np.nan, np.inf, -np.inf, 0.0, -0.0, 1.0, -1.0], values.shape)
            values = np.where(rng.random(values.shape) < 0.1, odd, values)
        wanted = {"b": values[0] > 0, "c": values[0] + 1j * np.nan_to_num(values[1]), "f": values[0]}
        self.whole = np.asarray(wanted[kind] if kind in wanted else values[0].astype(np.int64)).astype(self.dtype)
        self.index = np.s_[..., :: self.step] if shape else np.s_[...]
        self.host = self.whole[self.index]

    def on(self, queue):
        return yoke.Array.copy_of(queue, self.whole)[self.index]


def cases(dtypes=DTYPES, shape=None, special=True):
    extents = st.sampled_from([7, 33, 2, 1, 130, 5, 0])
    shapes = st.lists(extents, min_size=1, max_size=3).map(tuple) if shape is None else st.just(shape)
    steps = st.sampled_from([1, -1, 2])
    return st.builds(Case, shapes, st.sampled_from(dtypes), steps, st.just(special), st.integers(0, 2**32))


def assert_close(got, expected):
    """The dtypes and shapes are equal, and so are the values but for the rounding of reals."""
    assert (got.dtype, got.shape) == (expected.dtype, expected.shape)
    if expected.dtype.kind not in "fc":
        np.testing.assert_array_equal(got, expected)
        return
    tolerance = {2: 2e-3, 4: 2e-5, 8: 1e-12}[expected.real.dtype.itemsize]
    # A sum of numbers of both signs can cancel, and is then only as exact as its terms.
    scale = np.abs(expected[np.isfinite(expected)]).max(initial=1).clip(max=100)
    np.testing.assert_allclose(got, expected, rtol=tolerance, atol=tolerance * float(scale))
