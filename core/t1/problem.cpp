#include "t1/problem.hpp"

#include "t1/field.hpp"
#include "t1/files.hpp"
#include "t1/located.hpp"
#include "t1/space.hpp"

#include <array>
#include <utility>

namespace yoke::t1 {
namespace {

Scopes read_scopes(const Field& kernel, const SearchSpace& space) {
    Scopes scopes;
    for (const auto& [name, values] : space.parameters()) {
        if (values.size() == 1) scopes.constants.emplace(name, values.front());
        scopes.lists.emplace(name, Datum::List(values.begin(), values.end()));
        scopes.sample.emplace(name, values.front());
    }
    if (const Field problem_size = kernel["ProblemSize"]) {
        Datum::List extents;
        for (const Field& extent : problem_size.items())
            extents.emplace_back(extent.formula().size(scopes.constants, 1));
        for (Scope* scope : {&scopes.constants, &scopes.lists, &scopes.sample}) scope->emplace("ProblemSize", extents);
    }
    return scopes;
}

void read_source(const Field& kernel_file, Problem& problem) {
    const std::string name = kernel_file.text();
    located(kernel_file.place(), [&] {
        problem.kernel_file = find_file(kernel_file.file(), name);
        problem.source = read_file(problem.kernel_file, max_kernel_bytes);
    });
}

/// An option or a parameter may name a header, and an option may add a folder.
std::string hash_headers(const Problem& problem) {
    std::vector<std::filesystem::path> folders{problem.kernel_file.parent_path()};
    std::string text = problem.source;
    std::string previous;
    for (const std::string& option : problem.compiler_options) {
        text += '\n' + option;
        if (option.starts_with("-I") && option.size() > 2)
            folders.emplace_back(option.substr(option[2] == ' ' ? 3 : 2));
        if (std::exchange(previous, option) == "-I") folders.emplace_back(option);
    }
    for (const auto& [name, values] : problem.space.parameters()) {
        for (const Value& value : values) {
            if (const auto* const named = std::get_if<std::string>(&value.variant())) text += '\n' + *named;
        }
    }
    return hash_named_files(text, folders);
}

void read_kernel(const Field& kernel, Problem& problem) {
    constexpr std::array languages{Language::cuda, Language::opencl, Language::portable};
    problem.language = languages.at(kernel["Language"].choice({"CUDA", "OpenCL", "Yoke"}));
    problem.name = kernel["KernelName"].text();
    for (const Field& option : kernel["CompilerOptions"].items()) {
        if (!option.text().empty()) problem.compiler_options.push_back(option.text());
    }

    const Scopes scopes = read_scopes(kernel, problem.space);
    problem.constants = scopes.constants;
    problem.geometry = read_geometry(kernel, problem.language, scopes.sample);
    if (const Field bytes = kernel["SharedMemory"]) problem.shared_memory = bytes.formula();
    static_cast<void>(problem.shared_memory.inputs(scopes.sample));
    problem.arguments = read_arguments(kernel, problem.language, scopes);
    problem.references = read_references(kernel, problem.arguments, scopes);

    read_source(kernel["KernelFile"], problem);
    problem.fingerprint = hash(kernel.canonical() + hash_headers(problem));
}

}  // namespace

SearchSpace load_space(const std::string& path, const Warn& warn) {
    return read_space(Field::load(path, warn));
}

Problem load_problem(const std::string& path, const Warn& warn) {
    const Field top = Field::load(path, warn);
    Problem problem{.space = read_space(top)};
    problem.default_config = read_default_config(top, problem.space);
    read_kernel(top["KernelSpecification"].required(), problem);
    problem.search = read_search_options(top, problem.space);
    return problem;
}

}  // namespace yoke::t1
