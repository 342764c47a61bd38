"""Sharing memory with other libraries, with work still in flight on either side."""

import enum
import gc
import os
import weakref

import numpy as np
import pytest

import yoke

# JAX would otherwise take most of the device's memory.
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")

N = 100_003


@pytest.fixture(params=["cupy", "torch", "jax"])
def peer(request, context):
    if context.device.info.ordinal is None:
        pytest.skip("the device is not CUDA's")
    return PEERS[request.param](pytest.importorskip(request.param))


class Cupy:
    def __init__(self, cupy):
        self.cupy = cupy
        self.from_dlpack = cupy.from_dlpack
        self.from_interface = cupy.asarray
        self.to_numpy = cupy.asnumpy

    def side_stream(self):
        return self.cupy.cuda.Stream(non_blocking=True)

    def slowly(self, array):
        """Doubles an array on the device, after some tenths of a second of other work."""
        for _ in range(10):
            busy = self.cupy.ones((8192, 8192), np.float32) @ self.cupy.ones((8192, 8192), np.float32)
        return array * (busy[0, 0] / 4096)

    def upload(self, host):
        return self.cupy.asarray(host)


class Torch:
    def __init__(self, torch):
        self.torch = torch
        self.from_dlpack = torch.from_dlpack
        self.from_interface = self.upload = lambda array: torch.as_tensor(array, device="cuda")
        self.to_numpy = lambda tensor: tensor.cpu().numpy()

    def side_stream(self):
        return self.torch.cuda.stream(self.torch.cuda.Stream())

    def slowly(self, array):
        ones = self.torch.ones(8192, 8192, device="cuda")
        for _ in range(10):
            busy = ones @ ones
        return array * (busy[0, 0] / 4096)


class Jax:
    def __init__(self, jax):
        self.jax = jax
        self.from_dlpack = jax.dlpack.from_dlpack
        self.from_interface = self.upload = jax.numpy.asarray
        self.to_numpy = np.asarray

    def side_stream(self):
        return self.jax.default_device(self.jax.devices()[0])

    def slowly(self, array):
        ones = self.jax.numpy.ones((8192, 8192))
        for _ in range(50):
            busy = ones @ ones
        return array * (busy[0, 0] / 4096)


PEERS = {"cupy": Cupy, "torch": Torch, "jax": Jax}


def written_late(queue, keep_busy, host):
    source, array = yoke.Array.copy_of(queue, host), yoke.Array.full(queue, host.shape, -1, host.dtype)
    keep_busy(queue)
    queue.copy(source, array)
    return array


def test_a_peers_stream_waits_for_yokes_work(peer, queue, keep_busy, rng):
    host = rng.random(N, np.float32)
    # A first call may wait for the whole device, and so hide a lack of order.
    for _ in range(2):
        with peer.side_stream():
            doubled = peer.from_dlpack(written_late(queue, keep_busy, host)) * 2
            np.testing.assert_array_equal(peer.to_numpy(doubled), host * 2)
        doubled = peer.from_interface(written_late(queue, keep_busy, host)) * 2
        np.testing.assert_array_equal(peer.to_numpy(doubled), host * 2)


def test_yokes_queue_waits_for_a_peers_work(peer, queue, rng):
    for _ in range(2):
        host = rng.random(N, np.float32)
        with peer.side_stream():
            array = yoke.from_dlpack(queue, peer.slowly(peer.upload(host)))
            np.testing.assert_array_equal(queue.eval(array + 0).get(queue), host * 2)
        if isinstance(peer, Jax):
            with pytest.raises(yoke.InvalidArgument, match="read-only"):
                yoke.from_cuda_array_interface(queue, peer.upload(host))
            continue
        array = yoke.from_cuda_array_interface(queue, peer.slowly(peer.upload(host + 1)))
        np.testing.assert_array_equal(queue.eval(array + 0).get(queue), (host + 1) * 2)


def test_memory_that_a_peer_is_reading_is_not_reused(peer, queue, rng):
    for borrow in 2 * [peer.from_dlpack, peer.from_interface]:
        host = rng.random(N, np.float32)
        doubled = peer.slowly(borrow(yoke.Array.copy_of(queue, host)))
        for array in [yoke.Array(queue.context, N, np.float32) for _ in range(4)]:
            array.zero(queue)
        np.testing.assert_array_equal(peer.to_numpy(doubled), host * 2)


def test_memory_that_yoke_is_reading_is_not_reused(peer, queue, keep_busy, rng):
    host = rng.random((5, N), np.float32)
    copy = yoke.Array(queue.context, host.shape, np.float32)
    array = yoke.from_dlpack(queue, peer.upload(host))
    keep_busy(queue)
    queue.copy(array, copy)
    del array
    others = [peer.upload(-host) for _ in range(3)]
    np.testing.assert_array_equal(copy.get(queue), host)
    assert others


def test_nothing_is_copied_and_views_keep_their_strides(peer, queue, rng):
    host = rng.random((4, 6), np.float32)
    array = yoke.Array.copy_of(queue, host)
    view = array.T if isinstance(peer, Jax) else array[1:, ::2]
    back = yoke.from_dlpack(queue, peer.from_dlpack(view))
    assert back.__cuda_array_interface__["data"] == view.__cuda_array_interface__["data"]
    np.testing.assert_array_equal(back.get(queue), view.get(queue))


def test_numpy_waits_for_a_copy_into_pinned_memory(queue, keep_busy, rng):
    host = rng.random(N, np.float32)
    pinned = yoke.Array.full(queue, N, -1, np.float32, memory=yoke.Memory.pinned)
    queue.copy(written_late(queue, keep_busy, host), pinned)
    np.testing.assert_array_equal(np.from_dlpack(pinned[::-2]), host[::-2])


@pytest.mark.parametrize(
    "share", [yoke.from_dlpack, lambda queue, host: yoke.register_host_memory(queue.context, host)]
)
def test_a_numpy_array_is_shared_and_kept_for_as_long_as_yoke_needs_it(queue, share):
    host = np.zeros((9, 1001), np.int32)
    is_alive = weakref.ref(host)
    shared = share(queue, host[::-1, 1:])
    yoke.Array.full(queue, shared.shape, 7, np.int32).get(queue, shared)
    assert host[:, 1:].all() and not host[:, 0].any()
    del host
    gc.collect()
    assert is_alive() is not None
    del shared
    queue.context.trim()
    assert is_alive() is None


def test_memory_that_is_pinned_already_is_shared(context, queue, rng):
    host = rng.random(5001)
    pinned = yoke.Array.copy_of(queue, host, memory=yoke.Memory.pinned)
    for shared in [yoke.from_dlpack(queue, each) for each in (pinned, host, host)]:
        np.testing.assert_array_equal(yoke.Array.copy_of(queue, shared).get(queue), host)


def test_a_lender_may_name_its_device_by_an_enum(queue):
    class Lender:
        __dlpack__ = np.arange(5).__dlpack__

        def __dlpack_device__(self):
            return enum.IntEnum("DeviceType", ["cpu"]).cpu, 0

    assert yoke.from_dlpack(queue, Lender()).get(queue).tolist() == [0, 1, 2, 3, 4]


def test_a_view_that_repeats_elements_is_lent_read_only(context):
    pinned = yoke.Array(context, 4, np.int32, memory=yoke.Memory.pinned)
    assert not np.from_dlpack(pinned.broadcast_to((2, 4))).flags.writeable


def test_what_cannot_be_shared_is_refused(context, queue):
    array = yoke.Array(context, 3, np.float32)
    with pytest.raises(BufferError, match="no copy"):
        array.__dlpack__(copy=True)
    with pytest.raises(yoke.InvalidArgument, match="read-only"):
        yoke.from_dlpack(queue, np.frombuffer(bytes(8)))
    if context.device.info.ordinal is None:
        assert not hasattr(array, "__cuda_array_interface__")
        with pytest.raises(BufferError, match="OpenCL"):
            array.__dlpack__()


def test_native_handles_are_adopted(context, queue):
    array = yoke.Array.full(queue, 3, 7, np.int32)
    same_queue = yoke.adopt_queue(context, yoke.native_handle(queue))
    same_memory = yoke.adopt_buffer(context, yoke.native_handle(array.buffer), 12)
    assert yoke.Array(same_memory, 3, np.int32).get(same_queue).tolist() == [7] * 3
