"""katsdpsigproc's abstract classes on Yoke, so that its operations need neither PyCUDA nor PyOpenCL.

Call `install()` once, and `katsdpsigproc.accel.create_some_context()` gives a context of Yoke's.
For a test suite, `pytest -p yoke.katsdpsigproc` does that.
"""

import itertools
import math
import sys
import types
from collections.abc import Callable, Sequence
from typing import Any, Self

import katsdpsigproc
import numpy as np
from katsdpsigproc import abc, accel
from numpy.typing import DTypeLike, NDArray

import yoke

__all__ = ["CommandQueue", "Context", "Device", "Event", "Kernel", "Program", "TuningCommandQueue", "install"]


class _HostMemory:
    """Pinned or shared memory, as the base of the NumPy arrays over it."""

    def __init__(self, buffer: yoke.Buffer, interface: dict[str, Any]) -> None:
        self.buffer = buffer
        self.__array_interface__ = interface

    def as_array(self, shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
        return np.ndarray(shape, dtype, buffer=np.asarray(self))


def _place_of(data: yoke.Array | NDArray[Any]) -> tuple[yoke.Buffer, int] | None:
    """Return the buffer that holds an array and the byte at which it starts, or None for ordinary host memory."""
    if isinstance(data, yoke.Array):
        return data.buffer, 0
    owner: object = data
    while isinstance(owner, np.ndarray):
        owner = owner.base
    if not isinstance(owner, _HostMemory):
        return None
    return owner.buffer, data.ctypes.data - owner.__array_interface__["data"][0]


def _bytes_of(
    data: yoke.Array | NDArray[Any], origin: int, shape: Sequence[int], strides: Sequence[int]
) -> yoke.Array | NDArray[Any]:
    """Return a box of an array's bytes. katsdpsigproc lists the fastest axis first."""
    shape, strides = shape[::-1], strides[::-1]
    place = _place_of(data)
    if place is None:
        return np.ndarray(shape, np.uint8, buffer=np.asarray(data), offset=origin, strides=strides)
    return yoke.Array(place[0], shape, np.uint8, offset=place[1] + origin, strides=strides)


def _as_argument(value: Any, parameter: yoke.KernelParameter) -> Any:
    """Allow what katsdpsigproc's kernels rely on: a pointer of any type, and an integer of the other sign."""
    if isinstance(value, yoke.Array | np.ndarray):
        place = _place_of(value)
        return place[0] if place is not None and place[1] == 0 else value
    declared = parameter.dtype
    if isinstance(value, np.integer) and declared is not None and declared.kind in "iu":
        return value.view(declared) if declared.itemsize == value.itemsize else value
    return value


class Program(abc.AbstractProgram["Kernel"]):
    """A `yoke.Program`, which is `wrapped`."""

    def __init__(self, wrapped: yoke.Program) -> None:
        self.wrapped = wrapped

    def get_kernel(self, name: str) -> "Kernel":
        return Kernel(self, name)


class Kernel(abc.AbstractKernel[Program]):
    """A `yoke.Kernel`, which is `wrapped`."""

    def __init__(self, program: Program, name: str) -> None:
        self.wrapped = program.wrapped.kernel(name)
        self.parameters = self.wrapped.info.parameters


class Event(abc.AbstractEvent):
    """A `yoke.Event`, which is `wrapped`."""

    def __init__(self, wrapped: yoke.Event) -> None:
        self.wrapped = wrapped

    def wait(self) -> None:
        self.wrapped.wait(yoke.Wait.sleep)

    def time_since(self, prior_event: Self) -> float:
        return self.wrapped.seconds_since(prior_event.wrapped)

    def time_till(self, next_event: Self) -> float:
        return self.wrapped.seconds_till(next_event.wrapped)


class Device(abc.AbstractDevice["Context"]):
    """A `yoke.Device`, which is `wrapped`."""

    def __init__(self, wrapped: yoke.Device) -> None:
        self.wrapped = wrapped

    def make_context(self) -> "Context":
        return (_CudaContext if self.is_cuda else Context)(yoke.Context(self.wrapped))

    @property
    def name(self) -> str:
        return self.wrapped.info.name

    @property
    def platform_name(self) -> str:
        return "CUDA" if self.is_cuda else self.wrapped.info.platform

    @property
    def driver_version(self) -> str:
        return self.wrapped.info.driver_version

    @property
    def is_cuda(self) -> bool:
        return self.wrapped.info.capabilities.native_language == yoke.Language.cuda

    @property
    def is_gpu(self) -> bool:
        return self.wrapped.info.kind == yoke.DeviceKind.gpu

    @property
    def is_accelerator(self) -> bool:
        return self.wrapped.info.kind == yoke.DeviceKind.accelerator

    @property
    def is_cpu(self) -> bool:
        return self.wrapped.info.kind == yoke.DeviceKind.cpu

    @property
    def simd_group_size(self) -> int:
        return self.wrapped.info.simd_group_size

    @property
    def compute_capability(self) -> tuple[int, int]:
        """CUDA's major and minor version of the architecture."""
        return divmod(int(self.wrapped.info.architecture.removeprefix("sm_")), 10)

    @classmethod
    def get_devices(cls) -> list[Self]:
        return [cls(device) for device in yoke.devices() if not device.info.unusable_reason]

    @classmethod
    def get_devices_by_platform(cls) -> list[list[Self]]:
        platforms = itertools.groupby(cls.get_devices(), lambda device: (device.is_cuda, device.platform_name))
        return [list(devices) for _, devices in platforms]


class Context(
    abc.AbstractContext[yoke.Array, yoke.Buffer, _HostMemory, Device, Program, "CommandQueue", "TuningCommandQueue"]
):
    """A `yoke.Context`, which is `wrapped`. Within `with`, it is current for vendors' libraries."""

    def __init__(self, wrapped: yoke.Context) -> None:
        self.wrapped = wrapped
        self._blocks: list[yoke.CurrentContext] = []

    @property
    def device(self) -> Device:
        return Device(self.wrapped.device)

    def compile(self, source: str, extra_flags: list[str] | None = None) -> Program:
        language = self.wrapped.device.info.capabilities.native_language
        return Program(self.wrapped.compile(source, language=language, flags=extra_flags or []))

    def allocate_raw(self, n_bytes: int) -> yoke.Buffer:
        return yoke.Buffer(self.wrapped, n_bytes)

    def allocate(self, shape: tuple[int, ...], dtype: DTypeLike, raw: yoke.Buffer | None = None) -> yoke.Array:
        return yoke.Array(self.wrapped, shape, dtype) if raw is None else yoke.Array(raw, shape, dtype)

    def allocate_pinned(self, shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
        size = max(math.prod(shape) * np.dtype(dtype).itemsize, 1)
        array = yoke.Array(self.wrapped, size, np.uint8, memory=yoke.Memory.pinned)
        return _HostMemory(array.buffer, array.__array_interface__).as_array(shape, dtype)

    def allocate_svm_raw(self, n_bytes: int) -> _HostMemory:
        # katsdpsigproc's arrays stay with the host while kernels use them.
        if self.wrapped.device.info.capabilities.shared_memory != yoke.SharedMemory.fine:
            raise yoke.Unsupported(f"{self.device.name} has no fine-grained shared memory")
        array = yoke.Array(self.wrapped, max(n_bytes, 1), np.uint8, memory=yoke.Memory.shared)
        with array.host_access(yoke.CommandQueue(self.wrapped)) as host:
            return _HostMemory(array.buffer, host.__array_interface__)

    def allocate_svm(self, shape: tuple[int, ...], dtype: DTypeLike, raw: _HostMemory | None = None) -> NDArray[Any]:
        return (raw or self.allocate_svm_raw(math.prod(shape) * np.dtype(dtype).itemsize)).as_array(shape, dtype)

    def create_command_queue(self, profile: bool = False) -> "CommandQueue":
        # With PyCUDA every event has a time.
        return CommandQueue(self, yoke.CommandQueue(self.wrapped, profiling=profile or self.device.is_cuda))

    def create_tuning_command_queue(self) -> "TuningCommandQueue":
        return TuningCommandQueue(self, yoke.TuningQueue(self.wrapped))

    def __enter__(self) -> Self:
        block = yoke.CurrentContext(self.wrapped)
        block.__enter__()
        self._blocks.append(block)
        return self

    def __exit__(self, *failure: object) -> None:
        self._blocks.pop().__exit__(*failure)


class _CudaArray(yoke.Array):
    @property
    def ptr(self) -> int:
        """The address, which katsdpsigproc's FFT gives to cuFFT."""
        return yoke.native_handle(self.buffer)


class _CudaContext(Context):
    def allocate(self, shape: tuple[int, ...], dtype: DTypeLike, raw: yoke.Buffer | None = None) -> yoke.Array:
        return _CudaArray(super().allocate(shape, dtype, raw).buffer, shape, dtype)


class CommandQueue(abc.AbstractCommandQueue[yoke.Array, Context, Event, Kernel]):
    """A `yoke.CommandQueue`, which is `wrapped`."""

    def __init__(self, context: Context, wrapped: yoke.CommandQueue) -> None:
        self.context = context
        self.wrapped = wrapped

    @property
    def _pycuda_stream(self) -> types.SimpleNamespace:
        """Where katsdpsigproc's FFT looks for the stream."""
        return types.SimpleNamespace(handle=yoke.native_handle(self.wrapped))

    def _copy(self, src: yoke.Array | NDArray[Any], dest: yoke.Array | NDArray[Any], blocking: bool) -> None:
        self.wrapped.copy(src, dest)
        if blocking:
            self.finish()

    def _copy_whole(self, src: yoke.Array | NDArray[Any], dest: yoke.Array | NDArray[Any], blocking: bool) -> None:
        if src.nbytes != dest.nbytes:
            raise yoke.InvalidArgument(f"cannot copy an array of {src.nbytes} bytes to one of {dest.nbytes}")
        self._copy(_bytes_of(src, 0, [src.nbytes], [1]), _bytes_of(dest, 0, [dest.nbytes], [1]), blocking)

    def enqueue_read_buffer(self, buffer: yoke.Array, data: Any, blocking: bool = True) -> None:
        self._copy_whole(buffer, data, blocking)

    def enqueue_write_buffer(self, buffer: yoke.Array, data: Any, blocking: bool = True) -> None:
        self._copy_whole(data, buffer, blocking)

    def enqueue_copy_buffer_rect(
        self,
        src_buffer: yoke.Array,
        dest_buffer: yoke.Array,
        src_origin: int,
        dest_origin: int,
        shape: Sequence[int],
        src_strides: Sequence[int],
        dest_strides: Sequence[int],
    ) -> None:
        src = _bytes_of(src_buffer, src_origin, shape, src_strides)
        self.wrapped.copy(src, _bytes_of(dest_buffer, dest_origin, shape, dest_strides))

    def enqueue_read_buffer_rect(
        self,
        buffer: yoke.Array,
        data: Any,
        buffer_origin: int,
        data_origin: int,
        shape: Sequence[int],
        buffer_strides: Sequence[int],
        data_strides: Sequence[int],
        blocking: bool = True,
    ) -> None:
        src = _bytes_of(buffer, buffer_origin, shape, buffer_strides)
        self._copy(src, _bytes_of(data, data_origin, shape, data_strides), blocking)

    def enqueue_write_buffer_rect(
        self,
        buffer: yoke.Array,
        data: Any,
        buffer_origin: int,
        data_origin: int,
        shape: Sequence[int],
        buffer_strides: Sequence[int],
        data_strides: Sequence[int],
        blocking: bool = True,
    ) -> None:
        src = _bytes_of(data, data_origin, shape, data_strides)
        self._copy(src, _bytes_of(buffer, buffer_origin, shape, buffer_strides), blocking)

    def enqueue_zero_buffer(self, buffer: yoke.Array) -> None:
        whole = _bytes_of(buffer, 0, [buffer.nbytes], [1])
        if not isinstance(whole, yoke.Array):
            raise yoke.InvalidArgument("ordinary host memory cannot be zeroed by a queue")
        whole.zero(self.wrapped)

    def enqueue_kernel(
        self, kernel: Kernel, args: Sequence[Any], global_size: tuple[int, ...], local_size: tuple[int, ...]
    ) -> None:
        # Any beyond the parameters go as they are, so that the launch says what is wrong.
        arguments = [*map(_as_argument, args, kernel.parameters), *args[len(kernel.parameters) :]]
        self.wrapped.launch(kernel.wrapped, yoke.Grid(global_size, local_size), *arguments)

    def enqueue_marker(self) -> Event:
        return Event(self.wrapped.marker())

    def enqueue_wait_for_events(self, events: Sequence[Event]) -> None:
        for event in events:
            self.wrapped.wait_for(event.wrapped)

    def flush(self) -> None:
        self.wrapped.flush()

    def finish(self) -> None:
        self.wrapped.finish()


class TuningCommandQueue(CommandQueue, abc.AbstractTuningCommandQueue[yoke.Array, Context, Event, Kernel]):
    """A `yoke.TuningQueue`, which is `wrapped`."""

    wrapped: yoke.TuningQueue

    def start_tuning(self) -> None:
        self.wrapped.start()

    def stop_tuning(self) -> float:
        return self.wrapped.stop()


def _chosen_device(device_filter: Callable[[Device], bool] | None = None) -> list[Device]:
    usable = [device.wrapped.info for device in Device.get_devices() if device_filter is None or device_filter(device)]
    allowed = {(info.backend, info.identity) for info in usable}
    return [Device(yoke.default_device(lambda info: (info.backend, info.identity) in allowed))]


def install() -> None:
    """Make katsdpsigproc find Yoke's devices in place of its own. YOKE_BACKEND and YOKE_DEVICE then choose one."""
    vars(accel).update(all_devices=Device.get_devices, candidate_devices=_chosen_device)
    # Its FFT imports this module only to check the classes of a context and a queue.
    cuda = types.ModuleType("katsdpsigproc.cuda")
    vars(cuda).update(Context=_CudaContext, CommandQueue=CommandQueue)
    sys.modules[cuda.__name__] = vars(katsdpsigproc)["cuda"] = cuda


def pytest_configure() -> None:
    """Let this module serve as a plugin of pytest's."""
    install()
