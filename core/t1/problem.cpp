#include "t1/problem.hpp"

#include "t1/field.hpp"
#include "t1/files.hpp"
#include "t1/located.hpp"
#include "t1/space.hpp"

#include <algorithm>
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

void read_source(const Field& kernel_file, KernelSource& source) {
    const std::string name = kernel_file.text();
    located(kernel_file.place(), [&] {
        source.file = find_file(kernel_file.file(), name);
        source.text = read_file(source.file, max_kernel_bytes);
    });
}

/// An option or a parameter may name a header, and an option may add a folder.
std::string hash_headers(const KernelSource& source, const SearchSpace& space) {
    std::vector<std::filesystem::path> folders{source.file.parent_path()};
    std::string text = source.text;
    std::string previous;
    for (const std::string& option : source.compiler_options) {
        text += '\n' + option;
        if (option.starts_with("-I") && option.size() > 2)
            folders.emplace_back(option.substr(option[2] == ' ' ? 3 : 2));
        if (std::exchange(previous, option) == "-I") folders.emplace_back(option);
    }
    for (const auto& [name, values] : space.parameters()) {
        for (const Value& value : values) {
            if (const auto* const named = std::get_if<std::string>(&value.variant())) text += '\n' + *named;
        }
    }
    return hash_named_files(text, folders);
}

/// `${NAME}` in one stands for a parameter's value.
std::vector<std::string> read_compiler_options(const Field& list, const SearchSpace& space) {
    std::vector<std::string> options;
    for (const Field& item : list.items()) {
        const std::string option = item.text();
        for (std::size_t at = option.find("${"); at != std::string::npos; at = option.find("${", at + 1)) {
            const std::string_view rest = std::string_view{option}.substr(at + 2);
            const auto is_named = [&](const SearchSpace::Parameter& each) { return rest.starts_with(each.name + '}'); };
            if (std::ranges::none_of(space.parameters(), is_named)) item.warn("has a ${...} that names no parameter");
        }
        if (!option.empty()) options.push_back(option);
    }
    return options;
}

/// What it does not say is as for the tuned kernel.
KernelSource read_reference_kernel(const Field& field, const Problem& problem, const Scopes& scopes) {
    KernelSource source = problem.kernel;
    source.name = field["KernelName"].text();
    if (field["KernelFile"]) read_source(field["KernelFile"], source);
    if (field["CompilerOptions"])
        source.compiler_options = read_compiler_options(field["CompilerOptions"], problem.space);
    if (field["LocalSize"] || field["GlobalSize"])
        source.geometry = read_geometry(field, problem.language, scopes.sample);
    return source;
}

void read_kernel(const Field& top, Problem& problem) {
    const Field kernel = top["KernelSpecification"].required();
    constexpr std::array languages{Language::cuda, Language::opencl, Language::portable};
    problem.language = languages.at(kernel["Language"].choice({"CUDA", "OpenCL", "Yoke"}));
    problem.kernel.name = kernel["KernelName"].text();
    problem.kernel.compiler_options = read_compiler_options(kernel["CompilerOptions"], problem.space);

    const Scopes scopes = read_scopes(kernel, problem.space);
    problem.constants = scopes.constants;
    problem.kernel.geometry = read_geometry(kernel, problem.language, scopes.sample);
    if (const Field bytes = kernel["SharedMemory"]) problem.shared_memory = bytes.formula();
    static_cast<void>(problem.shared_memory.inputs(scopes.sample));
    problem.arguments = read_arguments(kernel, problem.language, scopes);
    problem.references = read_references(kernel, problem.arguments, scopes);

    problem.captured = read_captured(kernel, problem.space, problem.arguments);
    problem.metrics = {top, scopes, problem.arguments};

    read_source(kernel["KernelFile"], problem.kernel);
    std::string covered = kernel.canonical() + hash_headers(problem.kernel, problem.space);
    if (const Field field = kernel["ReferenceKernel"]) {
        if (!problem.references.empty()) field.reject("cannot stand beside ReferenceArguments: keep one of them");
        const KernelSource& reference = problem.reference_kernel.emplace(read_reference_kernel(field, problem, scopes));
        covered += reference.text + hash_headers(reference, problem.space);
    }
    problem.fingerprint = hash(covered);
}

}  // namespace

SearchSpace load_space(const std::string& path, const Warn& warn) {
    return read_space(Field::load(path, warn));
}

Problem load_problem(const std::string& path, const Warn& warn) {
    const Field top = Field::load(path, warn);
    Problem problem{.space = read_space(top)};
    problem.default_config = read_default_config(top, problem.space);
    read_kernel(top, problem);
    problem.search = read_search_options(top, problem.space);
    return problem;
}

}  // namespace yoke::t1
