import gc

import numpy as np
import pytest

import yoke

RECORD = np.dtype([("a", np.int32), ("b", np.float32), ("c", np.int32)])


@pytest.mark.parametrize("dtype", ["?", "i1", "u2", "f2", "i4", "f4", "u8", "c8", "c16"])
def test_an_array_comes_back_as_it_went(queue, rng, dtype):
    host = (rng.random((7, 13)) * 99).astype(dtype)
    array = yoke.Array.copy_of(queue, host, padded_shape=(7, 16))
    assert (array.shape, array.dtype, array.ndim, array.strides) == ((7, 13), host.dtype, 2, (16, 1))
    np.testing.assert_array_equal(array.get(queue), host, strict=True)


@pytest.mark.parametrize(
    "index",
    [
        np.s_[1],
        np.s_[-1, 2, 3],
        np.s_[..., ::-2],
        np.s_[None, 1:, ..., None, 0],
        np.s_[5:2],
        np.s_[np.int64(2), : 10**30],
    ],
)
def test_indices_are_numpys(queue, rng, index):
    host = rng.random((3, 5, 7), np.float32)
    np.testing.assert_array_equal(yoke.Array.copy_of(queue, host)[index].get(queue), host[index], strict=True)


def test_views_are_numpys(queue, rng):
    host = rng.random((4, 6), np.float32)
    array = yoke.Array.copy_of(queue, host)
    pairs = [
        (array.T, host.T),
        (array.reshape(2, -1, 3).permute((2, 0, 1)), host.reshape(2, -1, 3).transpose(2, 0, 1)),
        (array[:1].squeeze(), host[0]),
        (array.reinterpret(np.complex64).imag, host.view(np.complex64).imag),
        (array.sliding_windows(3), np.lib.stride_tricks.sliding_window_view(host, 3, -1)),
        (array[0].broadcast_to((2, 6)), np.broadcast_to(host[0], (2, 6))),
        *zip(array, host, strict=True),
    ]
    for view, expected in pairs:
        np.testing.assert_array_equal(view.get(queue), expected, strict=True)


def test_strided_numpy_arrays_are_read_and_written_in_place(queue, rng):
    host = rng.integers(0, 99, (5, 9), np.int16)
    array = yoke.Array.copy_of(queue, host[::-1, ::2].T)
    out = np.full((9, 5), -1, np.int16)
    array.get(queue, out[::2, ::-1])
    np.testing.assert_array_equal(out[::2], host[:, ::2].T)
    assert (out[1::2] == -1).all()


def test_records_keep_their_bytes(queue):
    value = np.array((1, 2.5, 3), RECORD)[()]
    assert yoke.Array.full(queue, 5, value, RECORD).get(queue).view(RECORD).tolist() == [(1, 2.5, 3)] * 5


def test_pinned_memory_is_a_numpy_array_that_outlives_its_handle(queue, rng):
    host = rng.random(1001, np.float32)
    pinned = yoke.Array.full(queue, 1001, -1, np.float32, memory=yoke.Memory.pinned)
    shared = np.asarray(pinned[::-1])
    queue.copy(yoke.Array.copy_of(queue, host), pinned)
    queue.finish()
    del pinned
    gc.collect()
    yoke.Array.full(queue, 1001, 7, np.float32, memory=yoke.Memory.pinned)
    np.testing.assert_array_equal(shared, host[::-1])


def test_mapped_memory_is_written_through_numpy(context, queue):
    if context.device.info.mapped_memory().kind == yoke.MappedMemory.Kind.none:
        pytest.skip("the device has no mapped memory")
    mapped = yoke.Array(context, 3, np.int32, memory=yoke.Memory.mapped)
    np.asarray(mapped)[:] = 1, 2, 3
    assert queue.eval(mapped * 2).get(queue).tolist() == [2, 4, 6]


def test_host_access_ends_with_its_block(context, queue):
    if context.device.info.capabilities.shared_memory == yoke.SharedMemory.none:
        pytest.skip("the device has no shared memory")
    shared = yoke.Array(context, 3, np.int32, memory=yoke.Memory.shared)
    with shared.host_access(queue) as host:
        host[:] = 1, 2, 3
        with pytest.raises(yoke.InvalidArgument, match="host access"):
            queue.eval(shared * 2)
    assert queue.eval(shared * 2).get(queue).tolist() == [2, 4, 6]
    with pytest.raises(ValueError, match="read-only"):
        host[0] = 5
    with pytest.raises(TypeError, match="host_access"):
        np.asarray(shared)


def test_boxes_of_bytes(context, queue):
    buffer = yoke.Buffer(context, 12)
    queue.zero(buffer)
    queue.write(b"abcd", buffer, yoke.Box(2, 2, dest=yoke.Box.Layout(offset=1, row_pitch=4)))
    out = bytearray(8)
    queue.read(buffer, out, yoke.Box(8))
    assert out == b"\0ab\0\0cd\0"


def test_a_halo_is_exchanged(queue, rng):
    host = rng.random((3, 5), np.float32)
    field = yoke.HaloArray(queue, (3, 5), (1, 2), np.float32)
    field.set(queue, host)
    for axis in (0, 1):
        queue.copy(field.edge(axis, yoke.Side.low), field.ghost(axis, yoke.Side.high))
        queue.copy(field.edge(axis, yoke.Side.high), field.ghost(axis, yoke.Side.low))
    np.testing.assert_array_equal(field.whole.get(queue), np.pad(host, [(1, 1), (2, 2)], "wrap"))


def test_a_texture_comes_back_as_it_went(context, queue, rng):
    if not context.device.info.capabilities.textures:
        pytest.skip("the device has no textures")
    host = rng.random((3, 5, 4), np.float32)
    texture = yoke.Texture(context, (3, 5), np.float32, components=4)
    texture.set(queue, host)
    np.testing.assert_array_equal(texture.get(queue), host)


def test_npy_files_are_numpys(tmp_path, rng):
    host = rng.random((3, 5))
    yoke.save_npy(tmp_path / "x.npy", host.T)
    np.testing.assert_array_equal(np.load(tmp_path / "x.npy"), host.T)
    np.testing.assert_array_equal(yoke.load_npy(tmp_path / "x.npy"), host.T)


@pytest.mark.parametrize(
    ("mistake", "error", "words"),
    [
        (lambda q, x: np.asarray(x), TypeError, r"array\.get\(queue\)"),
        (lambda q, x: x[[0, 1]], TypeError, "yoke.take"),
        (lambda q, x: x[True], TypeError, "an index must be"),
        (lambda q, x: x[4], yoke.InvalidArgument, "4"),
        (lambda q, x: x[..., ...], yoke.InvalidArgument, "one ellipsis"),
        (lambda q, x: x.set(q, np.zeros(4)), yoke.InvalidArgument, "float64"),
        (lambda q, x: x.set(q, np.zeros(4, ">f4")), yoke.InvalidArgument, "byte order"),
        (lambda q, x: x.set(q, np.zeros(4, [("a", "f4"), ("b", "u1")])["a"]), yoke.InvalidArgument, "whole elements"),
        (lambda q, x: x.get(q, np.frombuffer(bytes(16), np.float32)), yoke.InvalidArgument, "cannot write"),
        (lambda q, x: yoke.Array.copy_of(q, ["text"]), yoke.InvalidArgument, "cannot hold"),
        (lambda q, x: yoke.Array(q.context, (1,) * 9, "f4"), yoke.InvalidArgument, "8"),
        (lambda q, x: yoke.Array(q.context, 2**70, "f4"), yoke.InvalidArgument, "64 bits"),
        (lambda q, x: yoke.Array(q.context, 2**50, "f4"), MemoryError, "bytes"),
        (lambda q, x: yoke.Array.full(q, 3, 300, "u1"), ValueError, "300 does not fit"),
    ],
)
def test_a_mistake_is_named(queue, mistake, error, words):
    with pytest.raises(error, match=words):
        mistake(queue, yoke.Array(queue.context, 4, np.float32))
