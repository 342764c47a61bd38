// A libFuzzer target. Any text must give InvalidArgument, or a store that can be listed and whose export is faithful.
#include "support/system.hpp"

#include <yoke/error.hpp>
#include <yoke/tuning_store.hpp>

#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const test::TemporaryFolder folder;
    for (const test::fs::path& file : test::files_in(folder)) test::fs::remove(file);
    const yoke::TuningStore first{folder / "first.db"};
    try {
        first.import_text({reinterpret_cast<const char*>(data), size});
    } catch (const yoke::InvalidArgument&) {
        return 0;
    }
    const std::string exported = first.export_text();
    const yoke::TuningStore second{folder / "second.db"};
    if (second.import_text(exported) != first.list().size() || second.export_text() != exported) std::abort();
    return 0;
}
