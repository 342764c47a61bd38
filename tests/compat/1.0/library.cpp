// A program written against release 1.0, which uses every public function, class, option and argument.
// It is never edited. Structs are filled both by name and by position, as users may have done either.
//
//     library SCRATCH_FOLDER
#include "check.hpp"

#include <yoke/yoke.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstdlib>
#include <fstream>
#include <future>
#include <numeric>
#include <string>
#include <vector>

namespace {

using namespace yoke;
using Complex = std::complex<float>;
using Floats = std::vector<float>;
using Ints = std::vector<int>;

std::string scratch;

constexpr Grid one_item{{1}, {1}};

constexpr auto scale_source = R"(
    KERNEL void scale(GLOBAL float* x, float a, int n) {
        int i = get_global_id(0);
        if (i < n) x[i] *= a;
    })";

template <typename T>
DeviceArray<T> upload(const CommandQueue& queue, const Shape& shape, const std::vector<T>& values) {
    const DeviceArray<T> array{queue.context(), shape};
    array.set(queue, values);
    return array;
}

template <typename T>
std::vector<T> download(const CommandQueue& queue, const DeviceArray<T>& array) {
    return array.get(queue).to_vector();
}

DeviceArray<float> two_by_three(const CommandQueue& queue) {
    return upload<float>(queue, {2, 3}, {1, 2, 3, 4, 5, 6});
}

template <typename Exception>
bool is_an_error() {
    try {
        throw Exception{"why"};
    } catch (const Error& error) {
        return std::string{static_cast<const std::runtime_error&>(error).what()} == "why";
    }
}

void errors() {
    CHECK(is_an_error<Error>() && is_an_error<InvalidArgument>() && is_an_error<NoDevice>());
    CHECK(is_an_error<OutOfMemory>() && is_an_error<Unsupported>() && is_an_error<DeviceLost>());
    CHECK(CompileError{"summary", "log"}.log() == "log");
}

void types_and_shapes() {
    using Kind = DType::Kind;
    enum class Small : std::uint8_t {};
    struct Triple {
        float x, y, z;
    };
    CHECK(dtype<bool> == DType{Kind::boolean, 1} && dtype<int> == DType{.kind = Kind::signed_integer, .size = 4});
    CHECK(dtype<Small>.kind == Kind::unsigned_integer && dtype<double>.kind == Kind::real);
    CHECK(dtype<Complex>.kind == Kind::complex && dtype<Triple>.kind == Kind::opaque);
    CHECK(dtype<Triple>.name() == "opaque12" && DType::parse("c64").name() == "complex64");

    Shape shape{3, 7U};
    shape.push_back(2);
    const std::array<std::int64_t, 3> extents{3, 7, 2};
    CHECK(shape == Shape{std::span<const std::int64_t>{extents}} && shape.rank() == 3 && shape[1] == 7);
    CHECK(std::accumulate(shape.begin(), shape.end(), std::int64_t{0}) == 12 && shape.to_string() == "(3, 7, 2)");
    CHECK(max_rank >= 8 && Strides{}.rank() == 0);

    const LaunchSize size{5, 6L, 7U};
    CHECK(size.x == 5 && size.y == 6 && size.z == 7 && LaunchSize{5} == LaunchSize{5, 1, 1});
    CHECK(cover({10, 3}, {4, 2}) == Grid{.global = {12, 4}, .local = {4, 2}});
}

void device_facts(const Device& device) {
    CHECK(std::ranges::count(devices(), device) == 1);
    const DeviceInfo& info = device.info();
    CHECK(default_device([&](const DeviceInfo& other) { return other.identity == info.identity; }) == device);
    CHECK(std::ranges::any_of(backends(), [&](const BackendStatus& status) {
        return status.name == info.backend && status.device_count > 0 && status.problems.size() < 100;
    }));
    CHECK(!info.name.empty() && !info.platform.empty() && !info.driver_version.empty() && info.unusable_reason.empty());
    CHECK(info.kind == DeviceKind::gpu || info.kind == DeviceKind::accelerator || info.kind == DeviceKind::cpu);
    CHECK(info.compute_units > 0 && info.simd_group_size > 0 && info.cache_size < info.total_memory);
    CHECK(device.free_memory() <= info.total_memory);

    const DeviceLimits limits{64, {1, 2, 3}, {4, 5, 6}, 7, 8, {9, 10, 11}, 12};
    CHECK(limits.work_group_size == 64 && limits.local_size[2] == 3 && limits.groups[0] == 4);
    CHECK(limits.local_memory == 7 && limits.allocation == 8 && limits.texture_side[1] == 10);
    CHECK(limits.texture_layers == 12 && info.limits.work_group_size > 0);
    const DeviceCapabilities able{true, false, true, false, SharedMemory::coarse};
    CHECK(able.float64 && !able.host_memory && able.symbols && !able.textures);
    CHECK(able.shared_memory != SharedMemory::none && able.shared_memory != SharedMemory::fine);
    const MappedMemory mapped = info.mapped_memory();
    CHECK(mapped.kind == MappedMemory::Kind::none
              ? !mapped.reason.empty()
              : mapped.kind == MappedMemory::Kind::host || mapped.kind == MappedMemory::Kind::vulkan);
}

void pools(const Device& device) {
    const Context context{device};
    CHECK(context.device() == device && context == Context{context});
    context.limit_pool(Memory::device, PoolLimits{1U << 30U, 1U << 20U});
    context.limit_pool(Memory::pinned, {.total = 1U << 30U, .idle = 0});
    {
        const Buffer buffer{context, 4096};
        const PoolUsage usage = context.pool_usage();
        CHECK(usage.in_use >= 4096 && usage.peak >= usage.in_use && usage.blocks == 1 && usage.driver_allocations == 1);
    }
    context.trim();
    CHECK(context.pool_usage(Memory::device).idle == 0);
}

void buffers(const CommandQueue& queue) {
    const Context context = queue.context();
    const Buffer device{context, 16};
    const Buffer pinned{context, 16, Memory::pinned};
    CHECK(device.size() == 16 && device.memory() == Memory::device && device.alignment() >= 16);
    CHECK(device.context() == context && device != pinned && Buffer{context, 3, Memory::host}.host().size() == 3);

    const std::array<std::uint8_t, 4> bytes{1, 2, 3, 4};
    queue.zero(device);
    queue.write(std::as_bytes(std::span{bytes}), device, Box{2, 2, 1, {0, 0, 0}, Box::Layout{1, 4, 8}});
    queue.copy(device, pinned, {.width = 16});
    queue.finish();
    CHECK(pinned.host()[1] == std::byte{1} && pinned.host()[3] == std::byte{0} && pinned.host()[6] == std::byte{4});
    std::array<std::uint8_t, 4> back{};
    queue.read(
        device, std::as_writable_bytes(std::span{back}),
        {.width = 2, .rows = 1, .slices = 2, .src = {.offset = 1, .row_pitch = 2, .slice_pitch = 4}, .dest = {}});
    CHECK(back == bytes);
}

void untyped_arrays(const CommandQueue& queue) {
    const Context context = queue.context();
    Floats values{1, 2, 3, 4, 5, 6};
    const Array borrowed = Array::borrow(values.data(), dtype<float>, {2, 3});
    const Array array{context, dtype<float>, {2, 3}, ArrayOptions{{2, 4}, Memory::device}};
    array.set(queue, borrowed);
    CHECK(array.dtype() == dtype<float> && array.shape() == Shape{2, 3} && array.rank() == 2);
    CHECK(array.strides() == Strides{4, 1} && array.padded_shape() == Shape{2, 4} && array.offset() == 0);
    CHECK(array.size() == 6 && array.bytes() == 24 && !array.contiguous() && array.memory() == Memory::device);

    const auto elements = [&](const Array& view) { return HostArray<float>{view.get(queue)}.to_vector(); };
    const std::array<Index, 2> indices{Index{1}, Index{Slice{.start = 2, .stop = 0, .step = -1}}};
    CHECK(elements(array.view(std::span<const Index>{indices})) == Floats{6, 5});
    CHECK(elements(array.view(all, Slice{0, 3, 2}, new_axis, NewAxis{})) == Floats{1, 3, 4, 6});
    CHECK(elements(array.permute({1, 0})) == Floats{1, 4, 2, 5, 3, 6});
    CHECK(elements(array.view(0, 1).broadcast_to({2})) == Floats{2, 2});
    CHECK(elements(Array{array.buffer(), dtype<float>, {1, 2}, Placement{{1, 3}, 4}}) == Floats{4, 5});
    CHECK(array.reinterpret(dtype<int>).dtype() == dtype<int>);
    const float* const constant = values.data();
    CHECK(elements(Array::borrow(constant + 5, dtype<float>, {2}, Strides{-2})) == Floats{6, 4});

    const Array ordinary{dtype<float>, {2, 3}};
    array.view(1).zero(queue);
    array.get(queue, ordinary);
    queue.copy(ordinary, borrowed);
    CHECK(values == Floats{1, 2, 3, 0, 0, 0});

    save_npy(scratch + "/a.npy", ordinary);
    CHECK(load_npy(scratch + "/a.npy").shape() == load_npy(scratch + "/a.npy", dtype<float>).shape());
    CHECK(load_npy<float>(scratch + "/a.npy").to_vector() == values);
}

void typed_arrays(const CommandQueue& queue) {
    const Context context = queue.context();
    const HostArray<int> pinned{context, {2, 2}, {.padded_shape = {2, 3}, .memory = Memory::pinned}};
    for (int i = 0; i < 4; ++i) pinned(i / 2, i % 2) = i;
    CHECK(pinned(-1, -1) == 3 && pinned.data()[3] == 2 && pinned.permute({1, 0}).view(0)(1) == 2);
    CHECK(HostArray<int>{pinned.buffer(), {2}, {.padded_shape = {2}, .offset = 3}}.to_vector() == Ints{2, 3});
    const Ints table{7, 8, 9};
    CHECK(HostArray<const int>::borrow(table.data(), {2}, Strides{2}).to_vector() == Ints{7, 9});

    const auto array = DeviceArray<int>::copy_of(queue, pinned, {.padded_shape = {3, 2}});
    CHECK(download(queue, array.permute({1, 0}).view(1)) == Ints{1, 3});
    CHECK(download(queue, DeviceArray<int>{array.buffer(), {2}, {.offset = 1}}) == Ints{1, 2});
    const DeviceArray<int> sevens{Array{DeviceArray<int>::full(queue, {2, 2}, 7, {.memory = Memory::device})}};
    array.set(queue, sevens);
    Ints values(4);
    array.get(queue, values);
    const HostArray<int> ordinary{Shape{2, 2}};
    array.get(queue, ordinary);
    CHECK(values == Ints(4, 7) && ordinary.to_vector() == values);
}

void host_visible_arrays(const CommandQueue& queue) {
    const Context context = queue.context();
    const DeviceInfo& info = context.device().info();
    if (info.capabilities.shared_memory != SharedMemory::none) {
        const DeviceArray<int> shared{context, {2}, {.memory = Memory::shared}};
        shared.host_access(queue)(1) = 5;
        CHECK(HostArray<int>{Array{shared}.host_access(queue)}.to_vector() == Ints{0, 5});
    }
    if (info.mapped_memory().kind != MappedMemory::Kind::none) {
        const MappedArray<int> mapped{context, {1}, {.padded_shape = {2}, .memory = Memory::mapped}};
        mapped.host()(0) = 6;
        CHECK(download(queue, MappedArray<int>{Array{mapped.device()}}.device()) == Ints{6});
        const Fill fill{queue, dtype<int>, {3}, 1};
        CHECK(MappedArray<int>{fill.slot("dest")}.device().shape() == Shape{3});
    }
}

void halos(const CommandQueue& queue) {
    const Ints values{1, 2, 3, 4};
    const HaloArray<int> zeros{queue, {2, 2}, {1, 1}, {.padded_shape = {4, 5}}};
    const HaloArray<int> field{queue, {2, 2}, {1, 1}, values, {}};
    const HaloArray<int> copy{queue, {2, 2}, {1, 1}, field.interior(), {}};
    CHECK(zeros.pitch() == 5 && zeros.shape() == Shape{2, 2} && zeros.halo() == Shape{1, 1});
    CHECK(download(queue, zeros.whole()) == Ints(16) && download(queue, copy.interior()) == values);
    queue.copy(field.edge(0, Side::high), field.ghost(0, Side::low));
    CHECK(download(queue, field.region({-1, 0}, {2, 1})) == Ints{3, 1});
    zeros.set(queue, field.whole());
    zeros.set(queue, Ints{5, 6, 7, 8});
    CHECK(download(queue, zeros.region({-1, 0}, {2, 1})) == Ints{3, 5});
}

void textures(const CommandQueue& queue) {
    const Context context = queue.context();
    const TextureOptions by_position{true, Filter::linear, AddressMode::wrap, true, false};
    CHECK(by_position.layered && by_position.address != AddressMode::mirror && by_position.normalized_coordinates);
    CHECK(by_position.address != AddressMode::zero && !by_position.normalized_values);
    if (!context.device().info().capabilities.textures) return;
    const Texture texture{context,
                          ChannelFormat{dtype<float>, 1},
                          {2, 3},
                          {.layered = false, .filter = Filter::nearest, .address = AddressMode::clamp}};
    CHECK(texture.format().dtype == dtype<float> && texture.format().components == 1 && texture.shape()[1] == 3);
    const DeviceArray<float> texels = two_by_three(queue);
    texture.set(queue, texels);
    queue.copy(texels, texture);
    queue.copy(texture, texels);
    CHECK(HostArray<float>{texture.get(queue)}(1, 0) == 4);
    const auto source =
        "KERNEL void read(TEXTURE_2D(float, t), GLOBAL float* x) { *x = sample_2d(float, t, 2.5f, 1.5f).x; }";
    queue.launch(context.compile(source).kernel("read"), one_item, texture, texels);
    CHECK(download(queue, texels)[0] == 6);
}

void kernels(const CommandQueue& queue) {
    const Context context = queue.context();
    std::ofstream{scratch + "/disk.h"} << "#define ON_DISK 1000\n";
    const Defines defines{{"A", 1},          {"B", 0.5F},
                          {"C(x)", "2 * x"}, {"D", std::string{"10"}},
                          {"UNUSED", 0.25},  {"E", std::string_view{"20"}}};
    CHECK(defines.at("UNUSED").text() == "0.25" && defines.at("A") == Define{"1"});
    const CompileOptions by_position{
        Language::portable, "sum.kernel", defines, {"-DF=300"}, {scratch}, {{"held.h", "#define HELD 4000\n"}}, {}};
    const auto source = R"(
        #include "disk.h"
        #include <held.h>
        #include <yoke/device/complex.h>
        #include <yoke/device/reduce.h>
        DEFINE_WORK_GROUP_REDUCE(greatest, float, fmax)
        KERNEL void sum(GLOBAL float* x, GLOBAL const void* raw, GLOBAL int* absent, LOCAL_PARAMETER(float, area),
                        float extra) {
            area[0] = greatest(complex_absf(make_float2(0, extra)), 1, area);
            x[0] = A + B + C(3) + D + E + F + ON_DISK + HELD + area[0];
        })";
    const Program program = context.compile(source, by_position);
    const Kernel kernel = context.memoize("sum", [&] { return program.kernel("sum"); });
    const KernelInfo& info = kernel.info();
    CHECK(info.name == "sum" && info.max_work_group_size > 0 && info.local_memory < 1024);
    CHECK(program.log().find("error") == std::string::npos);

    const DeviceArray<float> x{context, {1}};
    const Buffer raw{context, 4};
    queue.launch(kernel, one_item, x, raw, nullptr, LocalMemory{16}, 2.0F);
    CHECK(download(queue, x) == Floats{5339.5F});
    const LocalMemory area{.bytes = 16};
    const std::nullptr_t absent = nullptr;
    const float extra = 4;
    const std::vector<Argument> arguments{x, raw, absent, area, Argument{dtype<float>, &extra}};
    queue.launch(kernel, one_item, arguments);
    CHECK(download(queue, x) == Floats{5341.5F});
}

void native_kernels(const CommandQueue& queue) {
    const Context context = queue.context();
    const DeviceArray<int> x{context, {1}};
    if (context.device().info().backend == "opencl") {
        const auto source = "__kernel void set(__global int* x) { *x = 3; }";
        queue.launch(context.compile(source, {.language = Language::opencl}).kernel("set"), one_item, x);
        CHECK(download(queue, x) == Ints{3});
        return;
    }
    const Program program =
        context.compile("__constant__ int c; template <typename T> __global__ void set(T* x) { *x = c; }",
                        {.language = Language::cuda,
                         .name = "set.cu",
                         .defines = {},
                         .flags = {},
                         .include_dirs = {},
                         .includes = {},
                         .instantiate = {"set<int>"}});
    DeviceArray<int>{program.symbol("c"), {1}}.set(queue, Ints{3});
    queue.launch(program.kernel("set<int>"), one_item, x);
    CHECK(download(queue, x) == Ints{3});
    const std::string ptx = ".version 7.0\n.target sm_75\n.address_size 64\n.visible .entry idle() { ret; }\n";
    CHECK(context.load(std::as_bytes(std::span{ptx})).kernel("idle").info().name == "idle");
}

void queues_and_events(const Context& context) {
    const CommandQueue queue{context, QueueOptions{true, "first"}};
    const CommandQueue other{context, {.profiling = false, .name = "second"}};
    CHECK(queue != other && queue.context() == context);
    const Kernel scale = context.compile(scale_source).kernel("scale");
    const DeviceArray<float> x = two_by_three(queue);

    const Recording doubling{queue, [&] { queue.launch(scale, cover({6}, {2}), x, 2.0F, 6); }};
    const Event start = queue.marker();
    doubling.replay(queue);
    const Event end = queue.marker();
    queue.flush();
    other.wait_for(end);
    doubling.replay(other);
    other.finish(Wait::sleep);
    end.wait(Wait::spin);
    start.wait();
    CHECK(end.done() && end.seconds_since(start) >= 0 && start.seconds_till(end) == end.seconds_since(start));
    std::promise<bool> called;
    end.on_complete([&](const std::exception_ptr& error) { called.set_value(error == nullptr); });
    CHECK(called.get_future().get() && download(queue, x)[5] == 24);

    const TuningQueue timed{context};
    timed.start();
    doubling.replay(timed);
    CHECK(timed.stop() > 0);
}

void interop(const CommandQueue& queue) {
    const Context context = queue.context();
    const CurrentContext current{context};
    const DeviceArray<float> x = two_by_three(queue);
    const Event event = queue.marker();
    const Context adopted = adopt_context(context.device(), native_handle(context));
    const CommandQueue same_queue = adopt_queue(adopted, native_handle(queue), {.name = "adopted"});
    adopt_event(adopted, native_handle(event)).wait();
    const DeviceArray<float> same{adopt_buffer(adopted, native_handle(x.buffer()), 24, std::make_shared<int>()), {6}};
    Floats values(6);
    const Buffer registered = register_host_memory(adopted, std::as_writable_bytes(std::span{values}), {});
    same_queue.copy(same, HostArray<float>{registered, {6}});
    same_queue.finish();
    CHECK(values == Floats{1, 2, 3, 4, 5, 6});
}

void statements(const CommandQueue& queue) {
    const DeviceArray<float> x = upload<float>(queue, {2}, {4, -9});
    const DeviceArray<float> y = upload<float>(queue, {2}, {1, 2});
    const DeviceArray<float> dest{queue.context(), {2}};
    const Expression value = sqrt(abs(conj(-x))) + pow(y, 2) * min(x, y) - max(x, 0) / 2 + max(y, y) - min(1, y);
    CHECK(value.dtype() == dtype<float> && value.shape() == Shape{2});
    on(queue, dest) = value;
    CHECK(download(queue, dest) == Floats{1, -32});
    on(queue, dest) += cast<int>(y * 1.5);
    on(queue, dest) -= cast(Expression{1}, dtype<float>);
    on(queue, dest) *= Expression{y};
    on(queue, dest) /= 2;
    CHECK(download(queue, dest) == Floats{0.5F, -30});
    CHECK(on(queue, dest).tuning_problem(x + y).space.count() > 0);
    fill(queue, dest, 3);
    CHECK(download(queue, dest) == Floats{3, 3});
}

void builtins(const CommandQueue& queue) {
    const Context context = queue.context();
    const DeviceArray<float> matrix = two_by_three(queue);
    const DeviceArray<float> turned{context, {3, 2}};
    transpose(queue, matrix, turned);
    CHECK(download(queue, turned) == Floats{1, 4, 2, 5, 3, 6});

    const DeviceArray<float> rows{context, {2}};
    reduce_rows(queue, matrix, rows, Reduction::min());
    CHECK(download(queue, rows) == Floats{1, 4});
    const DeviceArray<int> total{context, {}};
    reduce(queue, matrix, total, Reduction::sum().in(dtype<int>));
    CHECK(download(queue, total) == Ints{21} && reduce(queue, matrix, Reduction::max()) == 6);
    CHECK(reduce(queue, matrix, {"a * b", "1"}) == 720);

    const DeviceArray<float> summary{context, {5, 2}};
    percentile5(queue, matrix, summary);
    CHECK(download(queue, summary) == Floats{1, 4, 3, 6, 1, 4, 2, 5, 2, 5});

    const DeviceArray<Complex> z = upload<Complex>(queue, {2, 1}, {{3, 4}, {0, 1}});
    const DeviceArray<Complex> sum{context, {1}};
    masked_sum(queue, z, rows, sum);
    masked_sum(queue, z, rows, turned.view(0, Slice{.stop = 1}), Summand::magnitude);
    CHECK(download(queue, sum)[0] == Complex{3, 8} && download(queue, turned)[0] == 9);

    const DeviceArray<Complex> spectrum{context, {2, 2}};
    fft(queue, matrix, spectrum, {.axes = 2, .inverse = false});
    CHECK(std::abs(download(queue, spectrum)[0] - 21.0F) < 1e-4F);
    fft(queue, spectrum, matrix, FftOptions{2, true});
    CHECK(std::abs(download(queue, matrix)[5] - 36) < 1e-4F);
}

/// Runs a built-in operation on one array, and returns its result.
template <typename T, typename Builtin>
std::vector<T> result_of(Builtin&& operation, const Array& src) {
    operation.bind("src", src);
    operation.run();
    std::vector<T> values = download(operation.queue(), operation.template array<T>("dest"));
    if constexpr (requires { operation.tuning_problem(); }) CHECK(operation.tuning_problem().space.count() > 0);
    return values;
}

void builtin_operations(const CommandQueue& queue) {
    const DeviceArray<float> matrix = two_by_three(queue);
    const DType real = dtype<float>;
    CHECK(result_of<float>(Transpose{queue, real, {2, 3}}, matrix)[1] == 4);
    CHECK(result_of<float>(ReduceRows{queue, real, {2, 3}, Reduction::sum()}, matrix) == Floats{6, 15});
    CHECK(result_of<float>(Reduce{queue, real, {2, 3}, Reduction::max()}, matrix) == Floats{6});
    CHECK(result_of<float>(Percentile5{queue, real, {2, 3}}, matrix)[3] == 6);
    CHECK(std::abs(result_of<Complex>(Fft{queue, real, dtype<Complex>, {2, 3}, {}}, matrix)[0] - 6.0F) < 1e-4F);

    const Elementwise::Formula twice = [](const Operation& slots) { return slots.array("src") * 2; };
    const std::vector<Elementwise::Operand> operands{{.name = "src", .dtype = real, .shape = {2, 3}}};
    CHECK(result_of<float>(Elementwise{queue, real, {2, 3}, operands, twice}, matrix)[5] == 12);

    MaskedSum masked{queue, dtype<Complex>, {2, 1}, Summand::value};
    masked.bind("weights", upload<float>(queue, {2}, {1, 2}));
    CHECK(result_of<Complex>(masked, upload<Complex>(queue, {2, 1}, {{3, 4}, {0, 1}}))[0] == Complex{3, 6});

    Fill fill{queue, real, {2}, 1};
    fill.set_value(2.5);
    fill.run();
    CHECK(download(queue, fill.array<float>("dest")) == Floats{2.5F, 2.5F} && !fill.tuning_problem().name.empty());
}

class Increment final : public Operation {
public:
    Increment(const CommandQueue& queue, int step) : Operation{queue}, step_{step} {
        const Dimension columns{3, {.minimum = 3, .round = 2, .alignment = 4, .hint = 1, .exact = false}};
        add_slot<float>("x", {2, columns});
        add_slot("work", dtype<int>, Shape{5});
        add_slot<int>("spare", std::vector<Dimension>{7});
    }

private:
    void enqueue() override { on(queue(), array("x")) += step_; }

    int step_;
};

struct CountedSequence : Sequence {
    using Sequence::Sequence;
    void enqueue() override {
        Sequence::enqueue();
        ++runs;
    }
    int runs = 0;
};

void operations(const CommandQueue& queue) {
    const Dimension padded{5, Padding{6, 1, 4, 1, true}};
    const Dimension plain = 5;
    plain.link(padded);
    CHECK(plain.size() == 5 && plain.required_padded_size() == 8 && !plain.frozen());

    CountedSequence sequence{queue};
    const Increment& first = sequence.add<Increment>("first", 1);
    sequence.add<Increment>("second", 10);
    sequence.connect("x", {"first:x", Sequence::Member{std::string{"second:x"}}, Sequence::optional("third:x")});
    sequence.alias("work", {"first:work", "second:work"});
    CHECK(std::ranges::count(sequence.slot_names(), "first:spare") == 1 && sequence.required_bytes() >= 108);
    CHECK(sequence.to_graphviz().find("digraph") != std::string::npos && first.queue() == queue);

    const Slot slot = sequence.slot("x");
    CHECK(slot.dtype() == dtype<float> && slot.shape() == Shape{2, 3} && slot.padded_shape() == Shape{2, 4});
    CHECK(slot.required_bytes() == 32 && slot.dimension(1).size() == 3 && !slot.bound());
    sequence.slot("work").allocate_in(Memory::device);
    slot.bind(slot.make_array(Memory::device));
    slot.bind(slot.make_array());
    sequence.allocate();
    slot.array().zero(queue);
    sequence.run();
    CHECK(download(queue, sequence.array<float>("x")) == Floats(6, 11) && sequence.runs == 1);
}

void configurations() {
    Config config{{"N", 64}, {"X", 0.5}, {"B", true}, Config::Entry{"S", "text"}};
    config.set("N", Value{32U});
    CHECK(config.get<int>("N") == 32 && config.get<double>("X") == 0.5 && config.get<bool>("B"));
    CHECK(config.get<std::string>("S") == "text" && config.find("absent") == nullptr && config.size() == 4);
    CHECK(config.to_string() == "N=32 X=0.5 B=true S=text" && config.defines().at("B").text() == "1");
    CHECK(config.begin()->first == "N" && config.end() - config.begin() == 4 && config != Config{});
    const Value::Variant& variant = config.find("N")->variant();
    CHECK(std::get<std::int64_t>(variant) == 32 && Value{std::string_view{"a"}} == Value{std::string{"a"}});
    CHECK(Value{0.5}.to_string() == "0.5");
}

void searching() {
    SearchSpace space;
    space.add("A", {1, 2, 3});
    space.add("B", Ints{10, 20});
    space.require({"A"}, [](const Config& config) { return config.get<int>("A") != 1; });
    const SearchSpace::Parameter& parameter = space.parameters()[1];
    CHECK(parameter.name == "B" && parameter.values.size() == 2);
    CHECK(space.count() == 4 && space.contains({{"A", 2}, {"B", 10}}));
    const auto score = [](const Config& config) -> std::optional<double> {
        return config.get<int>("A") + config.get<int>("B");
    };
    const SearchResult result = search(space, score);
    const SearchResult::Trial& trial = result.trials.front();
    CHECK(result.best == Config{{"A", 2}, {"B", 10}} && result.best_score == 12 && trial.score == score(trial.config));
    CHECK(search(space, score, SearchOptions{2, 60.0, 7, Strategy::random}).trials.size() == 2);
    CHECK(search(space, score, {.budget = 3, .seconds = {}, .seed = 1, .strategy = Strategy::learning}).best_score > 0);
}

TuningProblem scaling_problem(const CommandQueue& queue) {
    const Kernel scale = queue.context().compile(scale_source).kernel("scale");
    const DeviceArray<float> x = two_by_three(queue);
    SearchSpace space;
    space.add("GROUP", {1, 2});
    const auto prepare = [=](const Config& config) -> TuningProblem::Work {
        return [=](CommandQueue& timed) { timed.launch(scale, cover({6}, {config.get<int>("GROUP")}), x, 2.0F, 6); };
    };
    const auto is_doubled = [](const Array& on_host) { return HostArray<float>{on_host}(0, 0) == 2; };
    TuningProblem problem{"scaling",    2,
                          scale_source, {{"n", 6}},
                          space,        Config{{"GROUP", 2}},
                          prepare,      {TuningOutput{x, {}, is_doubled, Tolerance{1e-3, 1e-3}}},
                          {x}};
    problem.expect(x, Floats{2, 4, 6, 8, 10, 12}, {.relative = 0, .absolute = 0});
    CHECK(problem.name == "scaling" && problem.version == 2 && problem.source == scale_source);
    CHECK(problem.key.size() == 1 && problem.space.count() == 2 && problem.default_config && problem.prepare);
    const TuningOutput& output = problem.outputs[1];
    CHECK(output.array.size() == 6 && output.expected && !output.accept && output.tolerance.relative == 0);
    CHECK(problem.in_place.size() == 1);
    return problem;
}

void tuning(const CommandQueue& queue) {
    using Status = TuningTrial::Status;
    using Stage = TuningProgress::Stage;
    using Check = TuningResult::Check;
    const Context context = queue.context();
    const TuningProblem problem = scaling_problem(queue);
    std::vector<Stage> stages;
    const auto watch = [&](const TuningProgress& progress) {
        CHECK(progress.config.size() == 1 && progress.trials.size() <= 2 && progress.fraction <= 1);
        stages.push_back(progress.stage);
    };
    const TuningTrial verdict{{}, Status::timed_out, "too slow", 0, {}, 0, 0, 0};
    const TuningResult result = tune(context, problem, TuningOptions{{.budget = 2}, false, 1, true, verdict, watch});
    for (const Stage stage : {Stage::compiling, Stage::running, Stage::finished_trial, Stage::final_round})
        CHECK(std::ranges::count(stages, stage) > 0);
    CHECK(result.seconds > 0 && result.space_size == 2 && result.trials.size() == 2 &&
          result.check == Check::reference);
    for (const Check other : {Check::default_config, Check::first_working, Check::unchecked})
        CHECK(result.check != other);
    const TuningTrial& trial = result.trials.front();
    CHECK(trial.config == problem.default_config && trial.status == Status::ok && trial.message.empty());
    CHECK(trial.seconds > 0 && !trial.samples.empty() && trial.compile_seconds >= 0 && trial.check_seconds > 0);
    CHECK(trial.finished_after > 0);
    std::string names;
    for (const Status status : {Status::compile_failed, Status::launch_failed, Status::wrong, Status::crashed})
        names += to_string(status) + ' ';
    CHECK(names == "compile_failed launch_failed wrong crashed ");

    const TuningOptions by_name{
        .search = {}, .flush_cache = true, .threads = 2, .afresh = false, .if_interrupted = {}, .on_progress = {}};
    CHECK(autotune(context, problem, by_name) == result.best && autotune(context, problem) == result.best);
    CHECK(find_tuned(context, problem) == result.best);

    const TuningStore shipped{scratch + "/shipped.db"};
    CHECK(TuningStore{}.path() == scratch + "/tuning.db" && shipped.import_text(TuningStore{}.export_text()) == 1);
    const StoredTuning stored = TuningStore{}.list().at(0);
    CHECK(stored.name == "scaling" && stored.version == 2 && stored.key == problem.key && stored.best == result.best);
    CHECK(stored.device == context.device().info().name && !stored.platform.empty() && !stored.driver.empty());
    CHECK(stored.seconds > 0 && stored.trials == 2 && shipped.forget("scaling") == 1);
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 2) return 2;
    scratch = argv[1];
    setenv("YOKE_TUNE_DB", (scratch + "/tuning.db").c_str(), 1);
    errors();
    types_and_shapes();
    configurations();
    searching();

    const Device device = default_device();
    device_facts(device);
    pools(device);
    const CommandQueue queue{Context{device}};
    queues_and_events(queue.context());
    for (const auto part : {buffers, untyped_arrays, typed_arrays, host_visible_arrays, halos, textures, kernels,
                            native_kernels, interop, statements, builtins, builtin_operations, operations, tuning}) {
        part(queue);
    }
    return failures == 0 ? 0 : 1;
}
