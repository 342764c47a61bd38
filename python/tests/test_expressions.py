"""Statements and reductions, held against NumPy itself."""

import operator

import numpy as np
import pytest
from cases import DTYPES, NOT_COMPLEX, Case, assert_close, cases
from hypothesis import assume, given
from hypothesis import strategies as st

import yoke

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

UNARY = """abs acos acosh angle asin asinh atan atanh ceil conj cos cosh exp expm1 floor imag invert isfinite isinf
isnan log log10 log1p log2 logical_not negative positive real round sign signbit sin sinh sqrt square tan tanh trunc"""
BINARY = """add atan2 bitwise_and bitwise_or bitwise_xor copysign divide equal floor_divide greater greater_equal hypot
left_shift less less_equal logaddexp logical_and logical_or logical_xor maximum minimum multiply nextafter not_equal
remainder right_shift subtract"""
OPERATORS = "add and_ eq floordiv ge lshift lt mod mul ne or_ rshift sub truediv xor"
REDUCTIONS = """all_of amax amin any_of argmax argmin count_nonzero mean nanmax nanmean nanmin nanprod nanstd nansum
nanvar prod stddev sum var"""
NUMPY_NAMES = {"all_of": "all", "any_of": "any", "stddev": "std"}


NUMBERS = [True, 3, -2, 300, 2**63, 0.1, 2 - 1j, np.int8(3), np.uint64(5), np.float64(0.1), np.complex64(1j)]


def numpys_result(function, *operands):
    """Returns None if NumPy refuses the operands."""
    # Releases of NumPy differ over the first, and the second is only a limit of its conversion of numbers.
    if function is np.positive and operands[0].dtype == bool:
        return None
    if "logical" in function.__name__:
        operands = [bool(each) if isinstance(each, int) else each for each in operands]
    try:
        result = np.asarray(function(*operands))
    except (TypeError, OverflowError, ValueError):
        return None
    # Yoke computes in float32 where NumPy takes float16 for small integers.
    if result.dtype == np.float16 and all(np.asarray(each).dtype != np.float16 for each in operands):
        return np.asarray(function(*(np.asarray(each, np.float32) for each in operands)))
    return result


def hold_against_numpy(queue, ours, numpys, *operands):
    """Both refuse the operands, or both give the same."""
    expected = numpys_result(numpys, *(each.host if isinstance(each, Case) else each for each in operands))
    on_device = [each.on(queue) if isinstance(each, Case) else each for each in operands]
    if expected is None:
        with pytest.raises(yoke.InvalidArgument):
            ours(*on_device)
    else:
        assert_close(queue.eval(ours(*on_device)).get(queue), expected)


def test_every_function_has_numpys_type_for_every_operand(context):
    arrays = [(yoke.Array(context, 1, dtype), np.ones(1, dtype)) for dtype in DTYPES]
    numbers = [(number, number) for number in NUMBERS]
    calls = [(name, [x]) for name in UNARY.split() + REDUCTIONS.split() for x in arrays]
    calls += [
        (name, pair) for name in BINARY.split() for x in arrays for y in arrays + numbers for pair in [(x, y), (y, x)]
    ]
    differences = []
    for name, operands in calls:
        on_device, on_host = zip(*operands, strict=True)
        expected = numpys_result(getattr(np, NUMPY_NAMES.get(name, name)), *on_host)
        try:
            got = getattr(yoke, name)(*on_device).dtype
        except yoke.InvalidArgument:
            got = None
        if str(got) != str(getattr(expected, "dtype", None)):
            differences.append(f"{name}{on_host} is {got}, not {expected!r}")
    assert differences == []


@given(st.sampled_from(UNARY.split()), cases())
def test_functions_of_one_array(queue, name, x):
    hold_against_numpy(queue, getattr(yoke, name), getattr(np, name), x)


@given(st.sampled_from(BINARY.split()), st.data())
def test_functions_of_two_arrays(queue, name, data):
    x = data.draw(cases())
    y = data.draw(cases(shape=x.host.shape[1:]))
    hold_against_numpy(queue, getattr(yoke, name), getattr(np, name), x, y)


@given(st.sampled_from(OPERATORS.split()), cases(), st.sampled_from(NUMBERS), st.booleans())
def test_operators_with_a_number_on_either_side(queue, name, x, number, number_first):
    function = getattr(operator, name)
    hold_against_numpy(queue, function, function, *((number, x) if number_first else (x, number)))


@given(st.sampled_from(REDUCTIONS.split()), cases(), st.booleans(), st.data())
def test_reductions(queue, name, x, keepdims, data):
    axes = st.integers(-x.host.ndim, x.host.ndim - 1)
    several = st.nothing() if "arg" in name else st.lists(axes, min_size=1, max_size=3).map(tuple)
    axis = data.draw(st.none() | axes | several)
    # The order of the factors decides where a product overflows, and NumPy sums float16 in that type.
    assume(not ("prod" in name and x.host.dtype.kind in "fc") and x.host.dtype != np.float16)
    numpys = getattr(np, NUMPY_NAMES.get(name, name))
    hold_against_numpy(
        queue,
        lambda x: getattr(yoke, name)(x, axis, keepdims=keepdims),
        lambda x: numpys(x, axis, keepdims=keepdims),
        x,
    )


@given(cases([each for each in NOT_COMPLEX if each not in ("?", "f2")], special=False), st.floats(0, 1))
def test_quantiles(queue, x, q):
    assume(x.host.size)
    exact = np.quantile(x.host.astype(np.float64), q, -1)
    expected = np.asarray(exact, x.host.dtype if x.host.dtype.kind == "f" else np.float64)
    assert_close(queue.eval(yoke.quantile(x.on(queue), q, -1)).get(queue), expected)


@given(cases(DTYPES), st.integers(-50, 50))
def test_rolls_and_takes(queue, x, shift):
    assume(x.host.size)
    places = np.arange(-3, 5) % x.host.shape[0]
    ours = yoke.take(yoke.roll(yoke.fftshift(x.on(queue), 0), shift, -1), yoke.Array.copy_of(queue, places), 0)
    expected = np.take(np.roll(np.fft.fftshift(x.host, 0), shift, -1), places, 0)
    np.testing.assert_array_equal(queue.eval(ours).get(queue), expected, strict=True)


def test_the_other_expressions(queue, rng):
    host = rng.normal(size=9).astype(np.float32)
    x = yoke.Array.copy_of(queue, host)
    pairs = [
        (yoke.where(x > 0, x**2, yoke.clip(-x, 0.2, 1)), np.where(host > 0, host**2, np.clip(-host, 0.2, 1))),
        (
            yoke.arange(2, 11) / yoke.linspace(1, 2, 9, dtype=np.float32),
            np.arange(2, 11) / np.linspace(1, 2, 9, dtype=np.float32),
        ),
        (yoke.round_cast(x * 200, np.int8), np.rint(host * 200).clip(-128, 127).astype(np.int8)),
        (yoke.custom(np.float32, "a * a + b", x, np.float32(1)), host * host + 1),
        (yoke.reduce(abs(x), yoke.Reduction("a * b", "1")), np.asarray(abs(host).prod())),
        (yoke.var(x, ddof=1).astype(np.float32), np.asarray(host.var(ddof=1))),
    ]
    for ours, expected in pairs:
        assert_close(queue.eval(ours).get(queue), expected)


def test_eval_returns_its_out_and_explain_names_the_kernels(queue):
    x = yoke.Array.full(queue, 3, 2, np.int32)
    assert queue.eval(x + x, out=x) is x
    assert x.get(queue).tolist() == [4] * 3
    assert [kernel.name for kernel in queue.explain(yoke.sum(x * x))] == ["reduction"]


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda x: bool(x > 0), "yoke.where"),
        (lambda x: 0 < x < 1, "no truth value"),
        (lambda x: np.asarray(x + 1), r"queue\.eval\(expression\)"),
        (lambda x: (x + 1)[0], r"index its operands, or queue\.eval\(expression\)"),
        (lambda x: float(yoke.sum(x)), r"queue\.eval\(expression\)"),
        (lambda x: x + np.zeros(4), "copy_of"),
        (lambda x: operator.iadd(x, 1), r"queue\.eval\(x \+ y, out=x\)"),
        (lambda x: operator.setitem(x, 0, 1), "needs a queue"),
        (lambda x: yoke.transpose(yoke.CommandQueue(x.buffer.context), x + 1, x), r"queue\.eval\(expression\)"),
        (lambda x: x == [0, 1, 2, 3], "on the host"),
    ],
)
def test_a_formula_is_not_taken_for_its_values(context, mistake, words):
    with pytest.raises(TypeError, match=words):
        mistake(yoke.Array(context, 4, np.float32))


def test_out_may_be_none(queue):
    assert queue.eval(yoke.arange(3), out=None).get(queue).tolist() == [0, 1, 2]


def test_no_name_could_be_mistaken():
    assert not {"min", "max", "quotient"} & set(dir(yoke))
    with pytest.raises(yoke.InvalidArgument, match="axis is empty"):
        yoke.sum(yoke.arange(3), axis=())
