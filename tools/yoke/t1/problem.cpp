#include "t1/problem.hpp"

#include "t1/fail.hpp"
#include "t1/field.hpp"
#include "t1/files.hpp"
#include "t1/space.hpp"

#include <array>

namespace yoke::tool::t1 {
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
    problem.fingerprint = hash(kernel.canonical() + hash_headers(problem.source, problem.kernel_file.parent_path()));
}

}  // namespace

SearchSpace load_space(const std::string& path) {
    return read_space(Field::load(path));
}

Problem load_problem(const std::string& path) {
    const Field top = Field::load(path);
    Problem problem{.space = read_space(top)};
    problem.default_config = read_default_config(top, problem.space);
    read_kernel(top["KernelSpecification"].required(), problem);
    problem.search = read_search_options(top, problem.space);
    return problem;
}

}  // namespace yoke::tool::t1
