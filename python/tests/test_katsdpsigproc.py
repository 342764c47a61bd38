"""katsdpsigproc's own operations, through the adapter."""

import numpy as np
import pytest

import yoke

accel = pytest.importorskip("katsdpsigproc.accel")
fill = pytest.importorskip("katsdpsigproc.fill")
transpose = pytest.importorskip("katsdpsigproc.transpose")
adapter = pytest.importorskip("yoke.katsdpsigproc")


@pytest.fixture(scope="module")
def their_queue():
    adapter.install()
    with accel.create_some_context() as context:
        assert context.device.wrapped == yoke.default_device()
        yield context.create_command_queue()


def test_a_transpose(their_queue, rng):
    template = transpose.TransposeTemplate(their_queue.context, np.float32, "float", {"block": 8, "vtx": 2, "vty": 2})
    operation = template.instantiate(their_queue, (37, 53))
    operation.ensure_all_bound()
    host = rng.random((37, 53), np.float32)
    operation.buffer("src").set_async(their_queue, host)
    operation()
    np.testing.assert_array_equal(operation.buffer("dest").get(their_queue), host.T)


def test_a_tuning_queue_times_an_operation(their_queue):
    timing = their_queue.context.create_tuning_command_queue()
    operation = fill.FillTemplate(timing.context, np.int32, "unsigned int", {"wgs": 32}).instantiate(timing, (99,))
    operation.set_value(-2)
    timing.start_tuning()
    operation()
    assert timing.stop_tuning() > 0
    assert (operation.buffer("data").get(timing) == -2).all()


@pytest.mark.parametrize("pinned", [False, True])
def test_regions_with_steps(their_queue, rng, pinned):
    host = accel.HostArray((4, 7, 9), np.int16, (4, 8, 11), context=their_queue.context if pinned else None)
    host[...] = rng.integers(1, 99, host.shape)
    array = accel.DeviceArray(their_queue.context, (3, 5, 6), np.int16, (3, 5, 8))
    array.zero(their_queue)
    array.set_region(their_queue, host, np.s_[1:, :3, 1:5], np.s_[:2, 1::2, :4])
    expected = np.zeros(array.shape, np.int16)
    expected[1:, :3, 1:5] = host[:2, 1::2, :4]
    np.testing.assert_array_equal(array.get(their_queue), expected)
