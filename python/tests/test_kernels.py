import struct

import numpy as np
import pytest

import yoke

SOURCE = """
typedef struct { int whole; float part; } Pair;
KERNEL void store(GLOBAL float* out, uchar byte, float real, float2 wave, Pair pair, GLOBAL const int* absent) {
    out[0] = byte, out[1] = real, out[2] = wave.y, out[3] = pair.whole + pair.part, out[4] = (absent == 0) * GAIN;
}
KERNEL void add(GLOBAL int* x, int amount) { x[get_global_id(0)] += amount; }
"""
PAIR = struct.pack("if", 3, 0.5)
ONE = yoke.Grid(1, 1)


@pytest.fixture(scope="module")
def program(context):
    return context.compile(SOURCE, defines={"GAIN": np.float32(1.5)})


def test_numbers_become_the_declared_types(queue, program):
    out = yoke.Array.full(queue, 5, -1, np.float32)
    queue.launch(program.kernel("store"), ONE, out, 255, 7, 1 - 2j, PAIR, None)
    assert out.get(queue).tolist() == [255, 7, -2, 3.5, 1.5]
    record = np.array((4, 0.25), "i4,f4")[()]
    queue.launch(program.kernel("store"), ONE, out, np.uint8(1), np.float32(0.5), np.complex64(3j), record, out.buffer)
    assert out.get(queue).tolist() == [1, 0.5, 3, 4.25, 0]


@pytest.mark.parametrize(
    ("byte", "real", "error", "words"),
    [
        (256, 0, yoke.InvalidArgument, "uint8, but is the integer 256"),
        (-1, 0, yoke.InvalidArgument, "the integer -1"),
        (2.0, 0, yoke.InvalidArgument, "floating-point number 2"),
        (2**64, 0, yoke.InvalidArgument, "does not fit in 64 bits"),
        (0, 1e300, yoke.InvalidArgument, "argument 3"),
        (0, np.float64(1), yoke.InvalidArgument, "float32, but is a value of type float64"),
        (0, "1", TypeError, "argument 3: a kernel cannot take a str"),
        (0, np.zeros(1), TypeError, "copy_of"),
        (0, yoke.arange(3), TypeError, "queue.eval"),
    ],
)
def test_a_number_that_does_not_fit_is_refused(queue, program, byte, real, error, words):
    out = yoke.Array.full(queue, 5, -1, np.float32)
    with pytest.raises(error, match=words):
        queue.launch(program.kernel("store"), ONE, out, byte, real, 0j, PAIR, None)
    assert (out.get(queue) == -1).all()


def test_a_kernel_describes_itself(program):
    assert repr(program.kernel("add")) == "<yoke.Kernel add(int*, int)>"
    assert program.kernel_names() == ["add", "store"]
    last = program.kernel("store").info.parameters[-1]
    assert (last.dtype, last.is_array, last.read_only) == (np.int32, True, True)


def test_a_compile_error_has_the_log(context, tmp_path):
    (tmp_path / "part.h").write_text("\nnonsense")
    (tmp_path / "whole.kernel").write_text('#include "part.h"\nKERNEL void f(int x) {}')
    with pytest.raises(yoke.CompileError) as raised:
        context.compile_file(tmp_path / "whole.kernel")
    assert "part.h" in raised.value.log
    with pytest.raises(TypeError, match="include_dirs"):
        context.compile("", include_dir="misspelt")


def test_a_recording_replays_on_its_own_arrays_or_on_others(queue, program):
    x, y = (yoke.Array.full(queue, 5, 0, np.int32) for _ in range(2))
    with queue.record() as step:
        queue.launch(program.kernel("add"), yoke.cover(5, 1), x, 2)
        queue.eval(x * 3, out=x)
    step.replay(queue)
    step.replay(queue)
    step.replay(queue, [(x, y)])
    assert (x.get(queue).tolist(), y.get(queue).tolist()) == ([24] * 5, [6] * 5)
    assert "command0 -> command1" in step.to_graphviz()


def test_a_recording_that_fails_leaves_the_queue_usable(queue):
    x = yoke.Array.full(queue, 5, 1, np.int32)
    with pytest.raises(yoke.InvalidArgument, match="set or get"), queue.record() as step:
        x.zero(queue)
        x.get(queue)
    with pytest.raises(yoke.InvalidArgument, match="without an error"):
        step.replay(queue)
    assert x.get(queue).tolist() == [1] * 5


def test_events_order_and_time_queues(context, keep_busy):
    first, second = (yoke.CommandQueue(context, profiling=True) for _ in range(2))
    start = first.marker()
    keep_busy(first)
    end = first.marker()
    second.wait_for(end)
    second.finish(yoke.Wait.sleep)
    assert end.done() and end.wait_at_most(0)
    assert end.seconds_since(start) == start.seconds_till(end) > 0


def test_devices_describe_themselves(context):
    assert context.device in yoke.devices()
    assert context.device.info.name in repr(context)
    assert "work_group_size=" in repr(context.device.info)
    assert yoke.CommandQueue(context).context == context
    with pytest.raises(yoke.NoDevice):
        yoke.default_device(lambda info: False)
