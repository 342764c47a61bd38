#include "soak/worker.hpp"

#include "support/built_in_steps.hpp"
#include "support/host_stream.hpp"
#include "support/random.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <stdexcept>

namespace soak {
namespace {

using yoke::Memory;

constexpr std::size_t max_pieces = 6;
constexpr std::size_t readings_per_wait = 24;
constexpr std::array<Word, 2> recorded_factors{3, 0x9e3779b1};

/// Where a box starts in a matrix.
struct Corner {
    std::int64_t row;
    std::int64_t column;
};

/// A copy of a piece that is on its way to the host.
struct Reading {
    yoke::HostArray<Word> found;
    std::vector<Word> expected;
    yoke::CommandQueue queue;
};

yoke::Array box(const yoke::Array& matrix, const Corner& corner, const yoke::Shape& shape) {
    return matrix.view(yoke::Slice{corner.row, corner.row + shape[0]},
                       yoke::Slice{corner.column, corner.column + shape[1]});
}

void stir_on_host(std::vector<Word>& words, Word factor) {
    for (Word i = 0; i < words.size(); ++i) words[i] = words[i] * factor + i;
}

class Worker {
public:
    Worker(Workshop& workshop, std::uint64_t seed) : workshop_{workshop}, random_{seed}, queue_{any_queue()} {}

    Tally run(std::int64_t operations) {
        while (tally_.operations < operations) step();
        if (std::optional<Piece> left = workshop_.exchange({})) pieces_.push_back(std::move(*left));
        while (!pieces_.empty()) drop();
        compare_readings();
        return tally_;
    }

private:
    void step() {
        struct Choice {
            int weight;
            void (Worker::*act)();
        };
        static constexpr std::array<Choice, 15> choices{{{60, &Worker::allocate},
                                                         {30, &Worker::drop},
                                                         {250, &Worker::launch},
                                                         {80, &Worker::copy_box},
                                                         {10, &Worker::upload_box},
                                                         {10, &Worker::download},
                                                         {40, &Worker::add},
                                                         {20, &Worker::transpose},
                                                         {20, &Worker::sum},
                                                         {40, &Worker::run_built_in},
                                                         {10, &Worker::draw},
                                                         {20, &Worker::replay},
                                                         {10, &Worker::replay_elsewhere},
                                                         {20, &Worker::hand_off},
                                                         {10, &Worker::change_queue}}};
        static constexpr int total = std::accumulate(choices.begin(), choices.end(), 0,
                                                     [](int sum, const Choice& next) { return sum + next.weight; });
        if (pieces_.empty()) return allocate();
        int ticket = random_.between(0, total - 1);
        (this->*std::ranges::find_if(choices, [&](const Choice& next) { return (ticket -= next.weight) < 0; })->act)();
    }

    yoke::CommandQueue any_queue() { return workshop_.queue(any_below(Workshop::queue_count)); }
    std::size_t any_below(std::size_t count) { return random_.between(std::size_t{0}, count - 1); }
    Word any_word() { return random_.between(Word{0}, UINT32_MAX - 1); }

    /// Orders this thread's queue after the piece's earlier work.
    Piece& claim(Piece& piece) {
        if (piece.queue != queue_) queue_.wait_for(std::exchange(piece.queue, queue_).marker());
        return piece;
    }

    Piece& any_piece() { return claim(pieces_[any_below(pieces_.size())]); }

    /// Null if there is none.
    Piece* any_on_device() {
        std::swap(pieces_.front(), pieces_[any_below(pieces_.size())]);
        const auto found =
            std::ranges::find(pieces_, Memory::device, [](const Piece& piece) { return piece.array.memory(); });
        return found == pieces_.end() ? nullptr : &claim(*found);
    }

    Piece make(const yoke::Shape& shape, Memory memory) {
        ++tally_.operations;
        const yoke::Array array{workshop_.context, yoke::dtype<Word>, shape, {.memory = memory}};
        return {array, queue_, std::vector<Word>(static_cast<std::size_t>(array.size()))};
    }

    void written(Piece& piece) {
        piece.unchecked = true;
        ++tally_.operations;
    }

    void keep(Piece piece) {
        if (pieces_.size() >= max_pieces) drop();
        pieces_.push_back(std::move(piece));
    }

    /// Does not wait, so that the piece can be dropped while it is being read.
    void read_back(Piece& piece) {
        if (!std::exchange(piece.unchecked, false)) return;
        readings_.push_back({{workshop_.context, piece.array.shape()}, piece.expected, piece.queue});
        piece.queue.copy(piece.array, readings_.back().found);
        ++tally_.operations;
        if (readings_.size() == readings_per_wait) compare_readings();
    }

    void compare_readings() {
        std::vector<yoke::CommandQueue> finished;
        for (const Reading& reading : std::exchange(readings_, {})) {
            if (std::ranges::find(finished, reading.queue) == finished.end()) {
                finished.emplace_back(reading.queue).finish(random_.one_in(16) ? yoke::Wait::sleep : yoke::Wait::spin);
            }
            compare(reading.found, reading.expected);
        }
    }

    void compare(const yoke::HostArray<Word>& found, const std::vector<Word>& expected) {
        ++tally_.comparisons;
        const auto [wanted, got] = std::mismatch(expected.begin(), expected.end(), found.data());
        if (wanted == expected.end()) return;
        throw std::runtime_error{fmt::format("element {} of a matrix of shape {} is {}, not {}",
                                             wanted - expected.begin(), found.shape().to_string(), *got, *wanted)};
    }

    void allocate() {
        // Few shapes, so that the built-ins need few kernels, and all of them during the warm-up.
        static const std::vector<yoke::Shape> shapes{{7, 33}, {33, 7}, {19, 19}};
        Piece piece = make(random_.pick(shapes), random_.one_in(5) ? Memory::pinned : Memory::device);
        if (random_.one_in(3)) {
            const yoke::HostArray<Word> source{workshop_.context, piece.array.shape()};
            piece.expected = random_.values<Word>(source.size());
            std::ranges::copy(piece.expected, source.data());
            queue_.copy(source, piece.array);
        } else if (piece.array.memory() == Memory::pinned || random_.one_in(2)) {
            piece.array.zero(queue_);
        } else {
            std::ranges::fill(piece.expected, any_word());
            yoke::fill(queue_, piece.array, piece.expected.front());
        }
        written(piece);
        keep(std::move(piece));
    }

    void drop() {
        std::swap(pieces_.back(), pieces_[any_below(pieces_.size())]);
        read_back(pieces_.back());
        pieces_.pop_back();
        ++tally_.operations;
    }

    void stir(const yoke::Array& array, Word factor) const {
        queue_.launch(workshop_.stir, yoke::cover({array.size()}, {32}), array, static_cast<Word>(array.size()),
                      factor);
    }

    void launch() {
        Piece* const piece = any_on_device();
        if (piece == nullptr) return;
        // An odd factor loses no bits, so any earlier error lasts until the next reading.
        const Word factor = any_word() | 1U;
        if (random_.one_in(8)) {
            const std::int64_t count = piece->array.size();
            const auto grid = [&](const yoke::Config& config) {
                return yoke::cover({count}, {config.get<int>("GROUP")});
            };
            workshop_.tuned_stir.launch(queue_, grid, piece->array, static_cast<Word>(count), factor);
        } else {
            stir(piece->array, factor);
        }
        stir_on_host(piece->expected, factor);
        written(*piece);
    }

    const yoke::Recording& recording_of(Piece& piece) {
        if (!piece.recording) {
            piece.recording = std::make_unique<yoke::Recording>(queue_, [&] {
                for (const Word factor : recorded_factors) stir(piece.array, factor);
            });
        }
        return *piece.recording;
    }

    void replayed(Piece& piece) {
        for (const Word factor : recorded_factors) stir_on_host(piece.expected, factor);
        written(piece);
    }

    void replay() {
        Piece* const piece = any_on_device();
        if (piece == nullptr) return;
        recording_of(*piece).replay(queue_);
        replayed(*piece);
    }

    /// On a copy that dies before the recording does.
    void replay_elsewhere() {
        Piece* const piece = any_on_device();
        if (piece == nullptr) return;
        Piece copy = make(piece->array.shape(), Memory::device);
        copy.expected = piece->expected;
        queue_.copy(piece->array, copy.array);
        for (int time = random_.between(1, 3); time != 0; --time) {
            recording_of(*piece).replay(queue_, {{piece->array, copy.array}});
            replayed(copy);
        }
        read_back(copy);
    }

    yoke::Shape any_box_within(const Piece& a, const Piece& b) {
        const auto extent = [&](std::size_t axis) {
            return random_.between(std::int64_t{1}, std::min(a.array.shape()[axis], b.array.shape()[axis]));
        };
        return {extent(0), extent(1)};
    }

    Corner any_corner(const Piece& piece, const yoke::Shape& shape) {
        return {random_.between(std::int64_t{0}, piece.array.shape()[0] - shape[0]),
                random_.between(std::int64_t{0}, piece.array.shape()[1] - shape[1])};
    }

    /// Copies `src`, whose elements are `values`, to a random place in `dest`.
    void paste(const yoke::Array& src, const std::vector<Word>& values, Piece& dest) {
        const yoke::Shape& shape = src.shape();
        const Corner to = any_corner(dest, shape);
        read_back(dest);
        queue_.copy(src, box(dest.array, to, shape));
        for (std::int64_t row = 0; row < shape[0]; ++row)
            std::copy_n(values.begin() + row * shape[1], shape[1], &dest.at(to.row + row, to.column));
        written(dest);
    }

    /// The two ends may be one piece, and overlap.
    void copy_box() {
        Piece& src = any_piece();
        Piece& dest = any_piece();
        // Such a copy waits, and most of the work should not.
        if (src.array.memory() == Memory::pinned && dest.array.memory() == Memory::pinned && !random_.one_in(4)) return;
        const yoke::Shape shape = any_box_within(src, dest);
        const Corner from = any_corner(src, shape);
        std::vector<Word> values;
        for (std::int64_t row = 0; row < shape[0]; ++row)
            std::copy_n(&src.at(from.row + row, from.column), shape[1], std::back_inserter(values));
        paste(box(src.array, from, shape), values, dest);
    }

    void upload_box() {
        Piece& dest = any_piece();
        const yoke::Shape shape = any_box_within(dest, dest);
        const std::vector<Word> values = random_.values<Word>(shape[0] * shape[1]);
        paste(yoke::Array::borrow(values.data(), yoke::dtype<Word>, shape), values, dest);
    }

    void download() {
        Piece& piece = any_piece();
        compare(yoke::HostArray<Word>{piece.array.get(queue_)}, piece.expected);
        piece.unchecked = false;
        ++tally_.operations;
    }

    void add() {
        Piece* const piece = any_on_device();
        if (piece == nullptr) return;
        const Word term = any_word();
        yoke::on(queue_, piece->array) += term;
        for (Word& word : piece->expected) word += term;
        written(*piece);
    }

    void transpose() {
        Piece* const src = any_on_device();
        if (src == nullptr) return;
        const yoke::Shape& shape = src->array.shape();
        Piece dest = make({shape[1], shape[0]}, Memory::device);
        yoke::transpose(queue_, src->array, dest.array);
        for (std::int64_t y = 0; y < shape[0]; ++y) {
            for (std::int64_t x = 0; x < shape[1]; ++x) dest.at(x, y) = src->at(y, x);
        }
        written(dest);
        keep(std::move(dest));
    }

    void sum() {
        Piece* const src = any_on_device();
        if (src == nullptr) return;
        Piece total = make({1, 1}, Memory::device);
        yoke::reduce(queue_, src->array, total.array, yoke::Reduction::sum());
        total.expected = {std::accumulate(src->expected.begin(), src->expected.end(), Word{0})};
        written(total);
        read_back(total);
    }

    void run_built_in() {
        Piece* const piece = any_on_device();
        if (piece == nullptr) return;
        const test::BuiltInStep& built_in = test::built_in_steps()[any_below(test::built_in_steps().size())];
        read_back(*piece);
        built_in.on_device(queue_, piece->array.reshape({-1}));
        built_in.on_host(piece->expected);
        written(*piece);
    }

    void draw() {
        Piece* const piece = any_on_device();
        if (piece == nullptr) return;
        const Word seed = any_word();
        read_back(*piece);
        yoke::RandomStream{workshop_.context, seed}.bits(queue_, piece->array);
        test::HostStream reference{seed};
        std::ranges::generate(piece->expected, [&] { return reference.half(); });
        written(*piece);
    }

    void hand_off() {
        std::swap(pieces_.back(), pieces_[any_below(pieces_.size())]);
        std::optional<Piece> taken = workshop_.exchange(std::move(pieces_.back()));
        pieces_.pop_back();
        if (taken) pieces_.push_back(std::move(*taken));
        ++tally_.operations;
    }

    void change_queue() {
        if (random_.one_in(16)) workshop_.replace_queue(any_below(Workshop::queue_count));
        queue_ = any_queue();
    }

    Workshop& workshop_;
    test::Random random_;
    yoke::CommandQueue queue_;
    std::vector<Piece> pieces_;
    std::vector<Reading> readings_;
    Tally tally_;
};

}  // namespace

Tally work(Workshop& workshop, std::uint64_t seed, std::int64_t operations) {
    return Worker{workshop, seed}.run(operations);
}

}  // namespace soak
