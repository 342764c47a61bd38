// What a replay may reorder. tests/doubles/shuffling_backend.cpp runs these with every order that a graph allows.
#include "conformance/fixture.hpp"
#include "support/graphs.hpp"

#include <complex>
#include <numbers>

namespace {

struct Reordering : OnDevice {
    using Words = yoke::DeviceArray<std::uint32_t>;
    using Slice = yoke::Slice;

    /// Arrays of `length` words, for a program to work on.
    using Memory = std::vector<yoke::Array>;
    using Step = std::function<void(const Memory&)>;

    static constexpr std::int64_t length = 512;
    static constexpr std::size_t device_arrays = 3;  // One more is pinned.

    yoke::Kernel mix = context.memoize("test mix", [this] {
        return context
            .compile(R"(
                KERNEL void mix_in(VIEW(const uint, src, 1), VIEW(uint, dest, 1)) {
                    if (get_global_id(0) != 0) return;
                    for (long i = 0; i < EXTENT(dest, 0); ++i) AT(dest, i) = AT(dest, i) * 5 + AT(src, i);
                })")
            .kernel("mix_in");
    });

    void mix_in(const yoke::Array& src, const yoke::Array& dest) const { queue.launch(mix, {{1}, {1}}, src, dest); }

    /// Either arrays of their own, or views that start further into larger ones.
    [[nodiscard]] Memory new_memory(std::int64_t offset) const {
        Memory memory;
        for (std::size_t i = 0; i != device_arrays; ++i)
            memory.push_back(Words{context, {offset + length}}.view(Slice{offset}));
        memory.push_back(yoke::HostArray<std::uint32_t>{context, {offset + length}}.view(Slice{offset}));
        return memory;
    }

    [[nodiscard]] std::vector<std::vector<std::uint32_t>> contents(const Memory& memory) const {
        std::vector<std::vector<std::uint32_t>> all;
        for (const yoke::Array& array : memory)
            all.push_back(yoke::HostArray<std::uint32_t>{array.get(queue)}.to_vector());
        return all;
    }

    /// Picks `count` words, side by side or reversed, from one of the device's arrays.
    std::function<yoke::Array(const Memory&)> random_view(std::int64_t count, bool may_reverse = false) {
        const auto array = random.between(std::size_t{0}, device_arrays - 1);
        const auto start = random.between(std::int64_t{0}, (length - count) / 4) * 4;
        const std::int64_t step = may_reverse && random.one_in(3) ? -1 : 1;
        return [=](const Memory& memory) {
            return memory[array].view(Slice{start, start + count}).view(Slice{.step = step});
        };
    }

    Step random_step(bool may_nest) {
        const auto count = random.between(std::int64_t{37}, 61);
        const auto a = random_view(count);
        const auto b = random_view(count);
        const auto c = random_view(count);
        const auto turned = random_view(count, true);
        const auto square = random_view(64);
        const auto other_square = random_view(64);
        const auto start = random.between(std::int64_t{0}, length - count);
        const auto pinned = [=](const Memory& m) { return m.back().view(Slice{start, start + count}); };
        const auto value = random.between(0U, 9999U);
        switch (random.between(0, may_nest ? 12 : 11)) {
            case 0: return [=, this](const Memory& m) { queue.copy(turned(m), b(m)); };
            case 1: return [=, this](const Memory& m) { queue.copy(pinned(m), a(m)); };
            case 2: return [=, this](const Memory& m) { queue.copy(a(m), pinned(m)); };
            case 3: return [=, this](const Memory& m) { a(m).view(Slice{0, 9}).zero(queue); };
            case 4: return [=, this](const Memory& m) { yoke::fill(queue, a(m).view(Slice{0, 9}), value); };
            case 5: return [=, this](const Memory& m) { yoke::on(queue, a(m)) = b(m) * value + c(m); };
            case 6: return [=, this](const Memory& m) { yoke::on(queue, a(m)) += value; };
            case 7: return [=, this](const Memory& m) { yoke::on(queue, a(m).view(5)) = yoke::amax(b(m)); };
            case 8: return [=, this](const Memory& m) { yoke::scan(queue, a(m), b(m), yoke::Reduction::sum()); };
            case 9: return [=, this](const Memory& m) { mix_in(turned(m), b(m)); };
            case 10:
                return [=, this](const Memory& m) {
                    const yoke::Array temporary = yoke::eval(queue, a(m) * value + b(m));
                    mix_in(temporary, c(m));
                };
            case 11:
                return [=, this](const Memory& m) {
                    yoke::transpose(queue, square(m).reshape({8, 8}), other_square(m).reshape({8, 8}));
                };
            default: return nested(random_program(4, false));
        }
    }

    Step random_program(int steps, bool may_nest) {
        std::vector<Step> program;
        for (int i = 0; i != steps; ++i) program.push_back(random_step(may_nest));
        return [program](const Memory& memory) {
            for (const Step& step : program) step(memory);
        };
    }

    /// The program as a replay of a recording that was made on other arrays.
    Step nested(const Step& program) {
        const Memory own = new_memory(0);
        const yoke::Recording recording = record(program, own, random.one_in(2));
        return [=, this](const Memory& memory) {
            if (memory.front().buffer() == reference.front().buffer()) return program(memory);
            recording.replay(queue, replacements(own, memory));
        };
    }

    /// It uses every array, as only those can be replaced.
    [[nodiscard]] yoke::Recording record(const Step& program, const Memory& memory, bool trust_arguments) const {
        const auto work = [&] {
            program(memory);
            for (const yoke::Array& array : memory) queue.copy(array.view(0), Words{context, {}});
        };
        return {queue, work, {.trust_arguments = trust_arguments}};
    }

    static std::vector<yoke::Recording::Replacement> replacements(const Memory& recorded, const Memory& others) {
        std::vector<yoke::Recording::Replacement> all;
        for (std::size_t i = 0; i != recorded.size(); ++i) all.push_back({recorded[i], others[i]});
        return all;
    }

    /// Here programs run command by command.
    Memory reference = new_memory(0);
};

}  // namespace

TEST_CASE_METHOD(Reordering, "random programs replay as they run", "[recording][shuffled]") {
    // A race may show only now and then.
    const int replays = info.kind == yoke::DeviceKind::gpu ? 40 : 8;
    for (int round = 0; round != 24; ++round) {
        const Step program = random_program(30, true);
        const std::array memories{new_memory(round % 3 == 0 ? 96 : 0), new_memory(0), new_memory(64)};
        const yoke::Recording recording = record(program, memories[0], round % 4 != 0);
        for (int replay = 0; replay != replays; ++replay) {
            const auto chosen = static_cast<std::size_t>(replay) % memories.size();
            for (std::size_t i = 0; i != reference.size(); ++i) {
                const std::vector<std::uint32_t> values = random.values<std::uint32_t>(length);
                for (const yoke::Array& array : {reference[i], memories[chosen][i]})
                    array.set(queue, yoke::Array::borrow(values.data(), array.dtype(), {length}));
            }
            program(reference);
            recording.replay(queue, chosen == 0 ? replacements({}, {}) : replacements(memories[0], memories[chosen]));
            INFO("program " << round << " differs in replay " << replay);
            REQUIRE(contents(memories[chosen]) == contents(reference));
        }
    }
}

TEST_CASE_METHOD(Reordering, "disjoint views are independent, unless a kernel may reach further", "[recording]") {
    const Words rows{context, {4, 64}};
    const auto work = [&] {
        rows.view(0).zero(queue);
        yoke::on(queue, rows.view(1)) += 1U;
        mix_in(rows.view(0), rows.view(2));
        yoke::scan(queue, rows.view(1), rows.view(3), yoke::Reduction::sum());
    };
    CHECK(test::edges_of({queue, work, {.trust_arguments = true}}) == "0>2 1>3");
    CHECK(test::edges_of({queue, work}) == "0>2 1>2 2>3");

    const yoke::Recording pointer{queue,
                                  [&] {
                                      rows.view(3).zero(queue);
                                      queue.launch(spinner(), {{1}, {1}}, rows.view(0), 1);
                                  },
                                  {.trust_arguments = true}};
    CHECK(test::edges_of(pointer) == "0>1");

    // A recording's promise is about its own kernels.
    const yoke::Recording untrusted{queue, work};
    CHECK(test::edges_of({queue, [&] { untrusted.replay(queue); }, {.trust_arguments = true}}) == "0>2 1>2 2>3");
}

DEVICE_TEST("FFTs are recorded, and replay on each chunk of a ring", "[recording][fft]") {
    using Complex = std::complex<float>;
    constexpr std::size_t rows = 3;
    constexpr std::size_t length = 32;
    const std::vector<float> samples = random.values<float>(4 * rows * length);
    const yoke::Array ring = upload(samples).reshape({4, rows, length});
    const auto power = poisoned<float>(length / 2 + 1);
    const yoke::Recording step{queue, [&] {
                                   const yoke::DeviceArray<Complex> spectra{context, {rows, length / 2 + 1}};
                                   yoke::fft(queue, ring.view(1), spectra);
                                   yoke::on(queue, power) = yoke::sum(yoke::norm(spectra), {0});
                               }};
    // The recording alone keeps the plan.
    context.trim();
    for (const std::size_t chunk : {0U, 1U, 3U, 0U, 3U, 3U}) {
        step.replay(queue, {{ring.view(1), ring.view(chunk)}});
        const std::vector<float> found = download(power);
        for (std::size_t bin = 0; bin != found.size(); ++bin) {
            double expected = 0;
            for (std::size_t row = 0; row != rows; ++row) {
                std::complex<double> total;
                for (std::size_t i = 0; i != length; ++i)
                    total += double{samples[(chunk * rows + row) * length + i]} *
                             std::polar(1.0, -2 * std::numbers::pi * static_cast<double>(i * bin) / length);
                expected += std::norm(total);
            }
            CHECK(std::abs(found[bin] - expected) < 1e-3);
        }
    }
}

DEVICE_TEST("every primitive replays on another chunk of a ring", "[recording][thorough]") {
    using Floats = yoke::DeviceArray<float>;
    constexpr std::int64_t length = 5024;
    const Floats ring = upload(random.values<float>(2 * length)).reshape({2, length});
    const auto work = [&](const Floats& x, const Floats& results, const yoke::DeviceArray<int>& counts) {
        yoke::sort(queue, x, results.view(0));
        yoke::scan(queue, x, results.view(1), yoke::Reduction::sum());
        yoke::compress(queue, x > 0.0F, x, results.view(2), counts.view(0, 0));
        yoke::on(queue, results.view(3, 0)) = yoke::median(x);
        yoke::top_k(queue, x, results.view(3, yoke::Slice{1, 8}), counts.view(0, yoke::Slice{1, 8}));
        yoke::histogram(queue, x, counts.view(1), {.low = -1, .high = 1});
    };
    const Floats results = Floats::full(queue, {3, 4, length}, 7.0F);
    const auto counts = yoke::DeviceArray<int>::full(queue, {3, 2, 32}, 7);
    work(ring.view(1), results.view(2), counts.view(2));
    const yoke::Recording recording{queue, [&] { work(ring.view(0), results.view(0), counts.view(0)); }};
    for (int round = 0; round != 4; ++round) {
        yoke::fill(queue, results.view(1), 7.0F);
        yoke::fill(queue, counts.view(1), 7);
        recording.replay(
            queue,
            {{ring.view(0), ring.view(1)}, {results.view(0), results.view(1)}, {counts.view(0), counts.view(1)}});
        CHECK(download<float>(results.view(1)) == download<float>(results.view(2)));
        CHECK(download<int>(counts.view(1)) == download<int>(counts.view(2)));
    }
    CHECK(download<float>(results.view(0)) == std::vector(4 * length, 7.0F));
}

DEVICE_TEST("a built-in moves within a buffer only where its kernel still fits", "[recording]") {
    const auto values = upload(random.values<float>(300));
    const auto part = [&](std::int64_t start) { return values.view(yoke::Slice{start, start + 64}); };
    const yoke::Recording add{queue, [&] { yoke::on(queue, part(0)) += 1.0F; }};
    CHECK_FAILS(InvalidArgument, "260 bytes further into its buffer", add.replay(queue, {{part(0), part(65)}}));
    CHECK_FAILS(InvalidArgument, "can move only by a multiple of 128", add.replay(queue, {{part(0), part(65)}}));

    const auto out = poisoned<float>(64);
    const yoke::Recording roll{queue, [&] { yoke::on(queue, out) = yoke::roll(part(0), 1, 0); }};
    CHECK_FAILS(InvalidArgument, "needs the same offset", roll.replay(queue, {{part(0), part(64)}}));
    const std::vector<float> other = random.values<float>(64);
    roll.replay(queue, {{part(0), upload(other)}});
    CHECK(download(out).front() == other.back());
}
