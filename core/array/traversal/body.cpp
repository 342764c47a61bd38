#include "array/traversal/body.hpp"

#include "array/traversal/types.hpp"
#include "embedded/walk_kernel.hpp"
#include "runtime/program/source.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace yoke::detail {
namespace {

std::string list_of_types(std::span<const DType> types) {
    std::string list;
    for (std::size_t i = 0; i != types.size(); ++i) list += fmt::format("F({}, {}) ", i, value_type(types[i]));
    return list;
}

Spacing spacing_in(const Packing& packing, const Course& course) {
    if (packing.pack != 0) return course.spacing;
    // Long runs have no use for words, so one compiled kernel serves every alignment.
    return course.spacing == Spacing::turned ? Spacing::strided : std::max(course.spacing, Spacing::adjacent);
}

std::string list_entry(std::size_t number, const Course& course, const Packing& packing) {
    const auto word = [&](std::int64_t elements, std::int64_t most_bytes) {
        return word_type(
            static_cast<std::size_t>(std::clamp(course.element_bytes * elements, course.element_bytes, most_bytes)));
    };
    const char* const type = value_type(course.dtype);
    return fmt::format("F({}, {}, {}, {}, {}, {}) ", number, type,
                       course.element_bytes < 4 ? word(packing.pack, 4) : type, word(packing.pack, word_bytes),
                       word(packing.depth, word_bytes), static_cast<int>(spacing_in(packing, course)));
}

}  // namespace

Kernel KernelSource::compile(const Context& context) const {
    return context.compile(text, options).kernel(options.defines.at("NAME").text());
}

std::string KernelSource::whole_text() const {
    return CompileRequest{"", options}.source.defines + text;
}

KernelSource traversal_source(const TraversalBody& body, std::span<const Course> courses, std::size_t walked,
                              const Packing& packing, std::string_view second_half) {
    std::string others;
    std::string late;
    std::string counters;
    for (std::size_t i = 1; i != courses.size(); ++i)
        (courses[i].alignment == 0 ? counters : i < walked ? others : late) += list_entry(i, courses[i], packing);
    const bool shifted = std::ranges::any_of(
        courses, [&](const Course& course) { return spacing_in(packing, course) == Spacing::shifted; });

    Defines defines{{"NAME", body.kernel_name},
                    {"STEPS", body.result.steps},
                    {"RESULT", body.result.value},
                    {"TABLES(F)", list_of_types(body.tables)},
                    {"SCALARS(F)", list_of_types(body.scalars)},
                    {"READS_DEST", body.reads_dest},
                    {"DEST(F)", list_entry(0, courses[0], packing)},
                    {"OTHERS(F)", others},
                    {"LATE(F)", late},
                    {"COUNTERS(F)", counters},
                    {"RANK", packing.rank},
                    {"ARRAYS", courses.size()},
                    {"GROUP", packing.group},
                    {"INDEX_BITS", packing.index_bits},
                    {"PACK", packing.pack},
                    {"PACKS", packing.packs},
                    {"DEPTH", packing.depth},
                    {"MARGIN", shifted ? 4 : 0}};
    // Left to choose, a compiler may take so wide a sub-group that it spills registers.
    return {fmt::format("{}{}{}", embedded::walk_kernel, body.functions, second_half),
            {.name = body.kernel_name + ".kernel", .defines = std::move(defines), .sub_groups = packing.group > 1}};
}

std::string variant_of(std::span<const Course> courses, std::initializer_list<std::int64_t> small_numbers) {
    std::string text;
    for (const std::int64_t number : small_numbers) text += static_cast<char>('a' + number);
    for (const Course& course : courses) text += static_cast<char>('0' + static_cast<int>(course.spacing));
    return text;
}

}  // namespace yoke::detail
