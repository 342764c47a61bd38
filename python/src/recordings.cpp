// Recordings, which Python makes in a `with` block.
#include "binding.hpp"

namespace yoke::python {
namespace {

class RecordingBlock {
public:
    RecordingBlock(const CommandQueue& queue, bool trust_arguments) : queue_{queue}, options_{trust_arguments} {}

    void enter() {
        if (open_ || made_) throw InvalidArgument{"a recording is made only once: call queue.record() again"};
        open_ = std::make_shared<OpenRecording>(queue_, options_);
    }

    /// After an exception there is nothing to replay.
    void exit(bool failed) {
        const std::shared_ptr<OpenRecording> open = std::exchange(open_, nullptr);
        if (failed || !open) return;
        const Recording closed = [&] {
            const WithoutGil released;
            return open->close();
        }();
        made_ = closed;
    }

    [[nodiscard]] const Recording& made() const {
        if (!made_) throw InvalidArgument{"a recording is ready only once its `with` block has ended without an error"};
        return *made_;
    }

private:
    CommandQueue queue_;
    RecordingOptions options_;
    std::shared_ptr<OpenRecording> open_;
    std::optional<Recording> made_;
};

}  // namespace

void bind_recordings(nb::module_& module) {
    nb::class_<RecordingBlock>(module, "Recording",
                               "Work that is checked once, and then enqueued many times at little cost.")
        .def(
            "__enter__",
            [](RecordingBlock& block) -> RecordingBlock& {
                block.enter();
                return block;
            },
            nb::rv_policy::none)
        .def("__exit__", [](RecordingBlock& block, const nb::args& failure) { block.exit(!failure[0].is_none()); })
        .def(
            "replay",
            [](const RecordingBlock& block, const CommandQueue& queue,
               const std::vector<std::pair<Array, Array>>& pairs) {
                std::vector<Recording::Replacement> replacements;
                replacements.reserve(pairs.size());
                for (const auto& [recorded, replacement] : pairs) replacements.push_back({recorded, replacement});
                block.made().replay(queue, replacements);
            },
            "queue"_a, "replacements"_a = nb::tuple{}, without_gil,
            "Enqueues the commands. Each pair names a recorded array, and one of its layout to use this time.")
        .def(
            "to_graphviz", [](const RecordingBlock& block) { return block.made().to_graphviz(); },
            "A drawing of the commands and their order.");
    bound<CommandQueue>().def(
        "record",
        [](const CommandQueue& queue, bool trust_arguments) {
            return RecordingBlock{queue, trust_arguments};
        },
        nb::kw_only(), "trust_arguments"_a = false,
        "A `with` block that records, and does not run, what this thread enqueues on the queue.\n"
        "`trust_arguments` promises that your kernels touch only their arguments, so that they may run side by side.");
}

}  // namespace yoke::python
