"""Scans, sorts, histograms, random numbers and the other built-ins, held against NumPy itself."""

import numpy as np
import pytest
from cases import NOT_COMPLEX, assert_close, cases
from hypothesis import assume, given
from hypothesis import strategies as st

import yoke


def poisoned(queue, shape, dtype):
    return yoke.Array.full(queue, shape, 1, dtype)


@given(cases(["i4", "u1", "i8", "f8", "c16"], special=False), st.integers(-1, 0))
def test_scan(queue, x, axis):
    dest = poisoned(queue, x.host.shape, x.dtype)
    yoke.scan(queue, x.on(queue), dest, axis=axis)
    assert_close(dest.get(queue), np.cumsum(x.host, axis, x.dtype))


@given(cases(NOT_COMPLEX), st.integers(-1, 0))
def test_argsort_and_sort(queue, x, axis):
    order, ordered = poisoned(queue, x.host.shape, np.int64), poisoned(queue, x.host.shape, x.dtype)
    yoke.argsort(queue, x.on(queue), order, axis=axis)
    yoke.sort(queue, x.on(queue), ordered, axis=axis)
    np.testing.assert_array_equal(order.get(queue), np.argsort(x.host, axis, stable=True))
    np.testing.assert_array_equal(ordered.get(queue), np.sort(x.host, axis))


@given(cases(NOT_COMPLEX, shape=(3, 1001)), st.integers(1, 300))
def test_top_k(queue, x, k):
    values, places = poisoned(queue, (3, k), x.dtype), poisoned(queue, (3, k), np.int32)
    yoke.top_k(queue, x.on(queue), values, places, smallest=True)
    np.testing.assert_array_equal(places.get(queue), np.argsort(x.host, stable=True)[:, :k])
    np.testing.assert_array_equal(values.get(queue), np.sort(x.host)[:, :k])


@given(cases())
def test_compress(queue, x):
    dest, count = poisoned(queue, x.host.size + 1, x.dtype), poisoned(queue, (), np.int64)
    array = x.on(queue)
    yoke.compress(queue, yoke.real(array) > 0, array, dest, count)
    kept = x.host[x.host.real > 0]
    assert count.get(queue) == kept.size
    np.testing.assert_array_equal(dest.get(queue), np.pad(kept, (0, dest.size - kept.size), constant_values=1))


@given(cases(["f4", "f8", "i2", "u1"]), st.integers(1, 300), st.integers(-30, 0), st.integers(1, 30))
def test_histogram(queue, x, bins, low, high):
    dest = poisoned(queue, bins, np.int64)
    yoke.histogram(queue, x.on(queue), dest, low=low, high=high)
    np.testing.assert_array_equal(dest.get(queue), np.histogram(x.host, bins, (low, high))[0])


@given(cases(["u1"]))
def test_bincount_and_scatter_add(queue, x):
    assume(x.host.size)
    counted, scattered = poisoned(queue, 256, np.int32), yoke.Array.full(queue, 256, 0, np.int32)
    yoke.bincount(queue, x.on(queue), counted, weights=2)
    yoke.scatter_add(queue, scattered, x.on(queue), 2)
    for dest in counted, scattered:
        np.testing.assert_array_equal(dest.get(queue), 2 * np.bincount(x.host.ravel(), minlength=256))


@given(st.integers(0, 2**64 - 1), st.lists(st.tuples(st.sampled_from(["f4", "f8"]), st.integers(0, 9001)), max_size=5))
def test_uniform_numbers_are_numpys_call_after_call(queue, seed, draws):
    ours, numpys = yoke.RandomStream(queue.context, seed), np.random.Generator(np.random.Philox(key=seed))
    for dtype, count in draws:
        dest = poisoned(queue, count, dtype)
        ours.uniform(queue, dest)
        np.testing.assert_array_equal(dest.get(queue), numpys.random(count, np.dtype(dtype)))


def test_fft_of_real_numbers_and_back(queue, rng):
    host = rng.random((3, 6, 10), np.float32)
    x, spectrum = yoke.Array.copy_of(queue, host), poisoned(queue, (3, 6, 6), np.complex64)
    yoke.fft(queue, x, spectrum, axes=2)
    assert_close(spectrum.get(queue), np.fft.rfft2(host))
    yoke.fft(queue, spectrum, x, axes=2, inverse=True)
    assert_close(x.get(queue), host * 60)


def test_the_calls_on_matrices(queue, rng):
    host = rng.random((5, 26), np.float32)
    x, weights = yoke.Array.copy_of(queue, host), rng.random(5, np.float32)
    turned, sums, five, masked = (poisoned(queue, shape, np.float32) for shape in [(26, 5), 5, (5, 5), 13])
    yoke.transpose(queue, x, turned)
    yoke.reduce_rows(queue, x, sums, yoke.Reduction.sum())
    yoke.percentile5(queue, x, five)
    yoke.masked_sum(queue, x.reinterpret("c8"), yoke.Array.copy_of(queue, weights), masked, yoke.Summand.magnitude)
    np.testing.assert_array_equal(turned.get(queue), host.T)
    assert_close(sums.get(queue), host.sum(1))
    np.testing.assert_array_equal(five.get(queue), np.sort(host).T[[0, 25, 6, 18, 12]])
    assert_close(masked.get(queue), weights @ abs(host.view("c8")))


def test_the_flagger_finds_a_spike(context, rng):
    visibilities = (10 + rng.normal(size=(200, 7))).astype(np.complex64)
    visibilities[77, 3] = 1000
    flags = np.full((200, 7), 9, np.uint8)
    yoke.RfiStream(context, flags.shape, 2, sigmas=11).run(visibilities, flags)
    assert flags[77, 3] == 1 and flags.max() == 1 and not np.delete(flags, 3, axis=1).any()
    with pytest.raises(yoke.InvalidArgument, match="complex128"):
        yoke.RfiStream(context, flags.shape).run(visibilities.astype(np.complex128), flags)
