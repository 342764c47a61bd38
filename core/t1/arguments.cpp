#include "t1/arguments.hpp"

#include "t1/files.hpp"
#include "t1/located.hpp"
#include "t1/number.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <optional>

namespace yoke::t1 {
namespace {

using Kind = KernelArgument::Kind;
using AccessType = KernelArgument::AccessType;

constexpr std::int64_t max_type_size = 65'536;

struct NamedType {
    std::string_view name;
    DType type;
};

constexpr std::array<NamedType, 14> lane_types{{{"bool", dtype<bool>},
                                                {"int8", dtype<std::int8_t>},
                                                {"int16", dtype<std::int16_t>},
                                                {"int32", dtype<std::int32_t>},
                                                {"int64", dtype<std::int64_t>},
                                                {"int", dtype<std::int32_t>},
                                                {"uint8", dtype<std::uint8_t>},
                                                {"uint16", dtype<std::uint16_t>},
                                                {"uint32", dtype<std::uint32_t>},
                                                {"uint64", dtype<std::uint64_t>},
                                                {"uint", dtype<std::uint32_t>},
                                                {"half", dtype<Float16>},
                                                {"float", dtype<float>},
                                                {"double", dtype<double>}}};

ElementType read_type_name(const Field& field, Language language) {
    const std::string given = field.text();
    if (given == "custom") return {dtype<std::uint8_t>, 1, true};
    for (const auto& [name, type] : lane_types) {
        if (given == name) return {type};
        if (type.kind != DType::Kind::real) continue;
        for (const std::size_t lanes : {2U, 3U, 4U, 8U, 16U}) {
            if (given != fmt::format("{}{}", name, lanes)) continue;
            if (lanes == 3 && language == Language::portable) {
                field.reject(
                    fmt::format("'{}' is not portable, as OpenCL pads it to four lanes and CUDA does not", given));
            }
            return {type, lanes == 3 && language == Language::opencl ? 4 : lanes};
        }
    }
    field.reject(fmt::format("'{}' is not a type such as int32, uint8, float, double4 or custom", given));
}

ElementType read_type(const Field& argument, Language language) {
    ElementType type = read_type_name(argument["Type"], language);
    const Field type_size = argument["TypeSize"];
    if (!type_size && !type.is_custom) return type;
    const std::int64_t bytes = type_size.whole();
    // BAT writes 1 on a built-in type, to mean one of it.
    if (bytes == 1 && !type.is_custom) return type;
    if (bytes < static_cast<std::int64_t>(type.bytes()) || bytes > max_type_size ||
        static_cast<std::size_t>(bytes) % type.lane.size != 0) {
        type_size.reject(fmt::format("{} bytes do not suit the type {}", bytes, argument["Type"].text()));
    }
    type.lanes = static_cast<std::size_t>(bytes) / type.lane.size;
    return type;
}

/// In a size, the format has a parameter stand for its list, as in "max(WIDTH)". Empty if that makes no sense of it.
std::optional<std::int64_t> size_from_lists(const LocatedExpression& size, const Scopes& scopes) {
    try {
        return size.size(scopes.lists, 0);
    } catch (const InvalidArgument&) {
        return std::nullopt;
    }
}

std::int64_t read_size(const Field& field, const Scopes& scopes) {
    const LocatedExpression size = field.formula();
    if (const auto known = size_from_lists(size, scopes)) return *known;
    Scope mixed = scopes.constants;
    mixed.insert(scopes.lists.begin(), scopes.lists.end());
    return size.size(mixed, 0);
}

LocatedExpression read_local_size(const Field& field, const Scopes& scopes) {
    LocatedExpression size = field.formula();
    static_cast<void>(size.inputs(scopes.sample));
    if (const auto known = size_from_lists(size, scopes)) size.expression = Expression{std::to_string(*known)};
    return size;
}

void read_data_file(const Field& source, const KernelArgument& target, Fill& fill) {
    const std::string name = source.text();
    fill.file = located(fill.place, [&] { return find_file(source.file(), name); });
    const std::size_t wanted = static_cast<std::size_t>(target.size) * target.type.bytes();
    if (const std::uintmax_t found = std::filesystem::file_size(fill.file); found != wanted) {
        source.reject(fmt::format("{} has {} bytes, but the argument has {}", fill.file.string(), found, wanted));
    }
}

Fill read_fill(const Field& owner, const KernelArgument& target, std::size_t position, const Scopes& scopes) {
    Fill fill;
    if (const Field kind = owner["FillType"]) {
        fill.kind = static_cast<Fill::Kind>(kind.choice({"Constant", "Random", "Generator", "BinaryRaw"}));
    }
    const bool has_source = fill.kind == Fill::Kind::generator || fill.kind == Fill::Kind::binary;
    const Field source = owner[has_source ? "DataSource" : "FillValue"];
    fill.place = source.place();
    if (fill.kind == Fill::Kind::binary) {
        read_data_file(source, target, fill);
    } else if (fill.kind == Fill::Kind::generator) {
        fill.generator = source.formula();
        static_cast<void>(fill.generator.inputs(with_config(scopes.constants, {{"i", 0}})));
    } else if (source || (target.kind == Kind::scalar && fill.kind == Fill::Kind::constant)) {
        fill.value = source.formula().value(scopes.constants);
        // The bound of random values is not itself stored, so it need only be a number.
        const DType type = fill.kind == Fill::Kind::random ? dtype<double> : target.type.lane;
        std::array<std::byte, sizeof(double)> trial{};
        located(fill.place, [&] { store_number(type, fill.value, trial.data()); });
    }
    // Files for tools that ignore the bound give 0 or none, and an input of zeros would hide every wrong result.
    if (fill.kind == Fill::Kind::random && !fill.value.truth()) fill.value = Datum{1.0};
    fill.seed = owner["RandomSeed"] ? static_cast<std::uint64_t>(owner["RandomSeed"].whole()) : position;
    return fill;
}

void read_vector_keys(const Field& field, KernelArgument& argument) {
    argument.is_also_symbol = field["MemType"] && field["MemType"].text() == "Constant";
    argument.access = argument.is_also_symbol ? AccessType::read_only : AccessType::read_write;
    if (const Field access = field["AccessType"]) {
        argument.access = static_cast<AccessType>(access.choice({"ReadOnly", "WriteOnly", "ReadWrite"}));
    }
    argument.is_output = argument.access == AccessType::write_only || (field["Output"] && field["Output"].whole() != 0);
}

KernelArgument read_argument(const Field& field, std::size_t position, Language language, const Scopes& scopes) {
    KernelArgument argument{.place = field.place()};
    argument.kind = static_cast<Kind>(field["MemoryType"].choice({"Scalar", "Vector", "Local", "Symbol"}));
    argument.type = read_type(field, language);
    if (argument.kind == Kind::vector) read_vector_keys(field, argument);
    if (field["Name"] || argument.kind == Kind::symbol || argument.is_also_symbol) argument.name = field["Name"].text();
    if (argument.kind == Kind::local) {
        argument.local_size = read_local_size(field["Size"], scopes);
        return argument;
    }
    if (argument.kind == Kind::vector || (argument.kind == Kind::symbol && field["Size"])) {
        argument.size = read_size(field["Size"], scopes);
    }
    argument.fill = read_fill(field, argument, position, scopes);
    return argument;
}

using Positions = std::map<std::string_view, std::size_t>;

Reference read_reference(const Field& field, const std::vector<KernelArgument>& arguments, const Positions& positions,
                         const Scopes& scopes) {
    const std::string name = field["TargetName"].text();
    const auto target = positions.find(name);
    if (target == positions.end() || arguments[target->second].kind != Kind::vector) {
        field["TargetName"].reject(fmt::format("no Vector argument has the name '{}'", name));
    }
    Reference reference{.target = target->second};
    reference.fill = read_fill(field, arguments[reference.target], reference.target, scopes);
    if (const Field method = field["ValidationMethod"]) {
        reference.method = static_cast<Reference::Method>(
            method.choice({"SideBySideComparison", "SideBySideRelativeComparison", "AbsoluteDifference"}));
    }
    if (const Field threshold = field["ValidationThreshold"]) {
        reference.threshold = threshold.real();
        if (!std::isfinite(reference.threshold) || reference.threshold < 0) threshold.reject("must be 0 or more");
    }
    return reference;
}

}  // namespace

std::vector<KernelArgument> read_arguments(const Field& kernel, Language language, const Scopes& scopes) {
    std::vector<KernelArgument> arguments;
    for (const Field& field : kernel["Arguments"].items()) {
        arguments.push_back(read_argument(field, arguments.size(), language, scopes));
    }
    return arguments;
}

std::vector<Reference> read_references(const Field& kernel, const std::vector<KernelArgument>& arguments,
                                       const Scopes& scopes) {
    Positions positions;
    for (std::size_t i = 0; i < arguments.size(); ++i) positions.emplace(arguments[i].name, i);
    std::vector<Reference> references;
    for (const Field& field : kernel["ReferenceArguments"].items()) {
        references.push_back(read_reference(field, arguments, positions, scopes));
    }
    return references;
}

}  // namespace yoke::t1
