#include "tuning/tuned_kernel/capture.hpp"

#include "base/access.hpp"
#include "base/fail.hpp"
#include "base/file.hpp"
#include "base/hash.hpp"
#include "base/log.hpp"
#include "runtime/program/header_scan.hpp"
#include "search/enumeration.hpp"
#include "tuning/encoding.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cctype>

namespace yoke::detail {
namespace {

namespace fs = std::filesystem;
using Document = nlohmann::ordered_json;

constexpr int capture_version = 1;
constexpr std::size_t most_captured_configs = 8192;
constexpr std::size_t most_file_bytes = std::size_t{1} << 20U;  // As much as a problem file may have.

Document value_of(const Value& value) {
    return std::visit([](const auto& held) { return Document(held); }, value.variant());
}

const char* type_of(const Value& value) {
    return std::array{"int", "double", "bool", "string"}.at(value.variant().index());
}

/// T1's keys for an element type.
Document type_of(DType type) {
    if (type.kind == DType::Kind::opaque) return {{"Type", "custom"}, {"TypeSize", type.size}};
    const bool is_complex = type.kind == DType::Kind::complex;
    if (!is_complex && type.kind != DType::Kind::real) return {{"Type", type.name()}};
    const std::size_t part = is_complex ? type.size / 2 : type.size;
    return {{"Type", fmt::format("{}{}", part == 2 ? "half" : part == 4 ? "float" : "double", is_complex ? "2" : "")}};
}

Document sizes_of(const LaunchSize& size) {
    return {{"X", size.x}, {"Y", size.y}, {"Z", size.z}};
}

/// Builds the whole capture in memory but for the arrays, so that one which is refused leaves nothing behind.
class Capture {
public:
    Capture(const PosedLaunch& launch, const Config& key) : launch_{launch}, definition_{launch.definition} {
        const SearchOptions& search = definition_.options.search;
        Document budget = Document::array();
        if (search.budget) budget.push_back({{"Type", "ConfigurationCount"}, {"BudgetValue", *search.budget}});
        if (search.seconds) budget.push_back({{"Type", "TuningDuration"}, {"BudgetValue", *search.seconds}});
        const Document whole{{"ConfigurationSpace", {{"TuningParameters", parameters()}}},
                             {"Budget", budget},
                             {"KernelSpecification", kernel(key)}};
        problem_ = whole.dump(-1, ' ', false, Document::error_handler_t::replace) + '\n';
        if (problem_.size() > most_file_bytes) refuse("its problem file would have more than 1 MiB");
    }

    void write(const CommandQueue& queue, const fs::path& folder) const {
        for (const auto& [name, bytes] : files_) {
            fs::create_directories((folder / name).parent_path());
            replace_file(folder / name, {bytes});
        }
        for (const auto& [name, buffer] : buffers_) {
            const Array bytes = Array{buffer, dtype<char>, {buffer.size()}}.get(queue);
            replace_file(folder / name, {{reinterpret_cast<const char*>(bytes.buffer().host().data()), buffer.size()}});
        }
        replace_file(folder / "problem.json", {problem_});
    }

private:
    [[noreturn]] void refuse(std::string_view why) const {
        fail("YOKE_CAPTURE cannot capture {}: {}", definition_.name, why);
    }

    [[nodiscard]] Document parameters() const {
        Document all = Document::array();
        for (const SearchSpace::Parameter& parameter : definition_.space.parameters()) {
            Document values = Document::array();
            for (const Value& value : parameter.values) {
                if (value.variant().index() != parameter.values.front().variant().index())
                    refuse(fmt::format("the values of {} are of several types", parameter.name));
                values.push_back(value_of(value));
            }
            all.push_back({{"Name", parameter.name},
                           {"Type", type_of(parameter.values.front())},
                           {"Values", values},
                           {"Default", value_of(*launch_.reference.find(parameter.name))}});
        }
        return all;
    }

    Document kernel(const Config& key) {
        const TunedKernelOptions& options = definition_.options;
        const CompileRequest request{definition_.source, options.compile};
        add_source(request);
        const Grid grid = launch_.grid(launch_.reference);
        const Language language = options.compile.language;
        Document own{{"Version", capture_version},
                     {"Key", Document::array()},
                     {"SourceHash", definition_.identity(key).source},
                     {"SubGroups", options.compile.sub_groups}};
        for (const auto& [name, value] : key)
            own["Key"].push_back({{"Name", name}, {"Type", type_of(value)}, {"Value", value_of(value)}});
        if (options.tolerance)
            own["Tolerance"] = {{"Relative", options.tolerance->relative}, {"Absolute", options.tolerance->absolute}};
        own["Launches"] = launches();

        Document all{{"Language", language == Language::cuda     ? "CUDA"
                                  : language == Language::opencl ? "OpenCL"
                                                                 : "Yoke"},
                     {"KernelName", definition_.name},
                     {"KernelFile", "source.kernel"},
                     {"CompilerOptions", request.source.flags},
                     {"GlobalSizeType", "OpenCL"},
                     {"GlobalSize", sizes_of(grid.global)},
                     {"LocalSize", sizes_of(grid.local)},
                     {"Arguments", Document::array()}};
        for (std::size_t i = 0; i != launch_.arguments.size(); ++i) all["Arguments"].push_back(argument(i));
        if (const std::string name = definition_.reference_name(); !name.empty())
            all["ReferenceKernel"] = {{"KernelName", name}};
        all["Yoke"] = own;
        return all;
    }

    /// Each header goes beside the source, under the name by which it is included.
    void add_source(const CompileRequest& request) {
        const HeaderScan scan{request};
        if (!scan.sure) refuse("its source includes a file whose name only the compiler can tell");
        const auto add_header = [&](const fs::path& name, const std::string& text) {
            if (name.is_absolute() || std::ranges::count(name, fs::path{".."}) != 0)
                refuse(fmt::format("the header {} is named by a path outside its folder", name.string()));
            if (files_.try_emplace(name, text).first->second != text)
                refuse(fmt::format("two headers are both included as {}", name.string()));
        };
        const auto& in_memory = definition_.options.compile.includes;
        for (const auto& [name, text] : in_memory) add_header(name, text);
        for (const std::string& name : scan.names) {
            for (const HeaderScan::File& file : scan.on_disk) {
                const std::string path = file.path;
                const bool is_it =
                    path.ends_with(name.starts_with('/') ? name : '/' + name) || name.find("..") != std::string::npos;
                if (is_it && !in_memory.contains(name)) add_header(name, file.text);
            }
        }
        // A parameter wins over a define of the same name.
        CompileOptions unconfigured = definition_.options.compile;
        for (const SearchSpace::Parameter& parameter : definition_.space.parameters())
            unconfigured.defines.erase(parameter.name);
        add_header("source.kernel", CompileRequest{"", unconfigured}.source.defines + request.source.text);
    }

    /// For each valid configuration, the place of each value in its list, and then the global and the local size.
    [[nodiscard]] Document launches() const {
        const Enumeration all{definition_.space};
        if (all.size() > most_captured_configs)
            refuse(fmt::format("it has {} configurations, and the limit is {}", all.size(), most_captured_configs));
        Document rows = Document::array();
        for (std::size_t index = 0; index != all.size(); ++index) {
            Document row = Document::array();
            for (std::size_t i = 0; i != all.parameters().size(); ++i) row.push_back(all.choice(all.code(index), i));
            try {
                const auto [global, local] = launch_.grid(all.config(index));
                for (const std::int64_t size : {global.x, global.y, global.z, local.x, local.y, local.z})
                    row.push_back(size);
                rows.push_back(row);
            } catch (const std::exception& error) {
                log(Level::info, "{} has no grid: {}", all.config(index).to_string(), error.what());
            }
        }
        return rows;
    }

    Document argument(std::size_t i) {
        const Argument& given = launch_.arguments[i];
        using Kind = decltype(Access::kind(given));
        const std::string name = fmt::format("argument{}", i + 1);
        Document field{{"Name", name}};
        switch (Access::kind(given)) {
            case Kind::texture:
                refuse(fmt::format("argument {} is a texture, which a problem file cannot hold", i + 1));
            case Kind::local:
                field.update({{"MemoryType", "Local"},
                              {"Type", "uint8"},
                              {"Size", static_cast<const LocalMemory*>(Access::value(given))->bytes}});
                break;
            case Kind::null:
                field.update({{"MemoryType", "Vector"},
                              {"Type", "custom"},
                              {"TypeSize", 1},
                              {"Size", 0},
                              {"AccessType", "ReadOnly"}});
                break;
            case Kind::scalar: field.update(scalar(Access::type(given), Access::value(given), name)); break;
            case Kind::weak:
                field.update(scalar(launch_.weak_numbers.at(i).dtype, launch_.weak_numbers.at(i).bytes.data(), name));
                break;
            case Kind::array:
            case Kind::buffer:
                field.update(vector(*std::ranges::find(launch_.operands, i, &PosedLaunch::Operand::argument), name));
                break;
        }
        return field;
    }

    Document scalar(DType type, const void* value, const std::string& name) {
        files_[name + ".bin"].assign(static_cast<const char*>(value), type.size);
        Document field = type_of(type);
        field.update({{"MemoryType", "Scalar"}, {"FillType", "BinaryRaw"}, {"DataSource", name + ".bin"}});
        return field;
    }

    Document vector(const PosedLaunch::Operand& operand, const std::string& name) {
        const Array& elements = operand.elements;
        const Buffer& buffer = elements.buffer();
        const DType type = buffer.size() % elements.dtype().size == 0 ? elements.dtype() : dtype<std::uint8_t>;
        Document field = type_of(type);
        field.update({{"MemoryType", "Vector"},
                      {"Size", buffer.size() / type.size},
                      {"AccessType", operand.is_written ? "ReadWrite" : "ReadOnly"}});
        Document own{{"DType", elements.dtype().name()},
                     {"Shape", std::vector(elements.shape().begin(), elements.shape().end())},
                     {"Strides", std::vector(elements.strides().begin(), elements.strides().end())},
                     {"Offset", elements.offset()},
                     {"IsView", operand.is_view}};
        const auto first = std::ranges::find_if(
            launch_.operands, [&](const PosedLaunch::Operand& other) { return other.elements.buffer() == buffer; });
        if (first->argument != operand.argument) {
            own["SameBufferAs"] = first->argument;
        } else if (buffer.size() != 0) {
            field.update({{"FillType", "BinaryRaw"}, {"DataSource", name + ".bin"}});
            buffers_.emplace(name + ".bin", buffer);
        }
        field["Yoke"] = own;
        return field;
    }

    const PosedLaunch& launch_;
    const KernelDefinition& definition_;
    std::map<std::string, std::string> files_;
    std::map<std::string, Buffer> buffers_;
    std::string problem_;
};

}  // namespace

void capture(const PosedLaunch& launch, const Config& key, const CommandQueue& queue, const fs::path& parent) {
    const KernelDefinition& definition = launch.definition;
    std::string name = definition.name;
    std::ranges::replace_if(
        name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
    const fs::path folder =
        parent / fmt::format("{}-{}", name, hash(definition.identity(key).source + encode(key)).substr(0, 8));
    try {
        Capture{launch, key}.write(queue, folder);
    } catch (const fs::filesystem_error& error) {
        fail<Error>("YOKE_CAPTURE cannot write to {}: {}", folder.string(), error.code().message());
    }
    notify(fmt::format("captured {} in {}", definition.name, (folder / "problem.json").string()));
}

}  // namespace yoke::detail
