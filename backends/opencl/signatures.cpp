#include "opencl/signatures.hpp"

#include "opencl/program.hpp"
#include "opencl/program_text.hpp"

#include <yoke/error.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace yoke::opencl {
namespace {

using backend::Parameter;

template <typename T>
T argument_info(const cl::Kernel& kernel, cl_uint index, cl_kernel_arg_info name) {
    T value{};
    check(kernel.getArgInfo(index, name, &value), "querying a kernel's parameters");
    return value;
}

std::size_t size_of(const backend::NumericType& type) {
    return type.element.size * (type.lanes == 3 ? 4 : type.lanes);
}

Parameter parameter_of(const cl::Kernel& kernel, cl_uint index) {
    Parameter parameter{.type = argument_info<std::string>(kernel, index, CL_KERNEL_ARG_TYPE_NAME),
                        .name = argument_info<std::string>(kernel, index, CL_KERNEL_ARG_NAME)};
    const auto space = argument_info<cl_uint>(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER);
    const auto access = argument_info<cl_uint>(kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER);
    const bool starred = parameter.type.ends_with('*');
    constexpr std::array<std::string_view, 4> image_types{"image1d_t", "image2d_t", "image3d_t", "image2d_array_t"};
    const auto geometry =
        static_cast<std::size_t>(std::ranges::find(image_types, parameter.type) - image_types.begin());
    if (geometry < image_types.size() && access == CL_KERNEL_ARG_ACCESS_READ_ONLY) {
        parameter.kind = Parameter::Kind::texture;
        parameter.type = fmt::format("TEXTURE_{}(", backend::geometry_names[geometry]);
    } else if (!starred && (access != CL_KERNEL_ARG_ACCESS_NONE || parameter.type == "sampler_t")) {
        parameter.kind = Parameter::Kind::unsupported;
    } else if (space == CL_KERNEL_ARG_ADDRESS_LOCAL) {
        parameter.kind = Parameter::Kind::local;
    } else if (space == CL_KERNEL_ARG_ADDRESS_PRIVATE) {
        parameter.kind = Parameter::Kind::value;
        if (const auto numeric = backend::numeric_type(parameter.type)) parameter.size = size_of(*numeric);
    } else {
        parameter.kind = Parameter::Kind::pointer;
        parameter.type = starred ? parameter.type.substr(0, parameter.type.find_last_not_of("* ") + 1) : "void";
        const auto qualifiers = argument_info<cl_bitfield>(kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER);
        // Behind a typedef, drivers disagree on whether the const is the pointer's or the pointee's.
        parameter.read_only =
            space == CL_KERNEL_ARG_ADDRESS_CONSTANT || (starred && (qualifiers & CL_KERNEL_ARG_TYPE_CONST) != 0);
    }
    return parameter;
}

/// A sampler that follows an image is the same argument. The portable dialect names it after the component type.
void add_parameter(std::vector<Parameter>& parameters, Parameter next) {
    if (next.type != "sampler_t" || parameters.empty() || parameters.back().kind != Parameter::Kind::texture ||
        parameters.back().with_sampler) {
        parameters.push_back(std::move(next));
        return;
    }
    Parameter& texture = parameters.back();
    texture.with_sampler = true;
    const std::string prefix = texture.name + "_yoke_";
    if (next.name.starts_with(prefix)) texture.type += next.name.substr(prefix.size()) + ")";
}

bool needs_probe(const Parameter& parameter) {
    // Yoke's own structs need no second build to find their sizes.
    if (backend::numeric_type(parameter.type) || parameter.type.starts_with("yoke_")) return false;
    if (parameter.kind == Parameter::Kind::value) return true;
    return parameter.kind == Parameter::Kind::pointer && parameter.type != "void" &&
           !parameter.type.starts_with("struct ");
}

/// The built-in types that a typedef can stand for.
std::vector<std::string> candidate_types(const Device& device) {
    std::vector<std::string> elements{"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "float"};
    if (device.has_extension("cl_khr_fp64")) elements.emplace_back("double");
    std::vector<std::string> types{"half"};
    for (const std::string& element : elements) {
        for (const char* lanes : {"", "2", "3", "4", "8", "16"}) types.push_back(element + lanes);
    }
    return types;
}

/// What the device says of one type. `match` is 1 more than its index among the candidates, or 0.
struct Answer {
    cl_uint size;
    cl_uint match;
};

std::string probe_source(const std::vector<Parameter*>& parameters, const std::vector<std::string>& candidates) {
    // An enum is compatible with uint, but unlike uint, not with another enum.
    std::string source =
        "\nenum yoke_enum { yoke_zero };\n#define YOKE_IS __builtin_types_compatible_p\n"
        "#define YOKE_MATCH(T) (YOKE_IS(T, uint) && !YOKE_IS(T, enum yoke_enum) ? 0 : 0";
    for (std::size_t i = 0; i < candidates.size(); ++i)
        source += fmt::format(" + {} * YOKE_IS(T, {})", i + 1, candidates[i]);
    source +=
        ")\n#ifndef __clang__\n#undef YOKE_MATCH\n#define YOKE_MATCH(T) 0\n#endif\n"
        "__kernel void yoke_probe(__global uint* yoke_answers) {\n";
    for (const Parameter* parameter : parameters) {
        // A pointee's size is not needed, and it may have none.
        const std::string size = parameter->kind == Parameter::Kind::value ? "sizeof(" + parameter->type + ")" : "0";
        source += fmt::format("*yoke_answers++ = {}; *yoke_answers++ = YOKE_MATCH({});\n", size, parameter->type);
    }
    return source + "}\n";
}

void probe(const Context& context, const std::vector<Parameter*>& parameters, const Rebuild& rebuild) {
    const std::vector<std::string> candidates = candidate_types(context.device());
    cl::Kernel kernel = create_kernel(rebuild(probe_source(parameters, candidates)), "yoke_probe");

    constexpr std::string_view doing = "finding the types of a kernel's parameters";
    std::vector<Answer> answers(parameters.size());
    const std::size_t bytes = answers.size() * sizeof(Answer);
    cl_int status = CL_SUCCESS;
    const cl::Buffer buffer{context.handle(), CL_MEM_WRITE_ONLY, bytes, nullptr, &status};
    check(status, doing);
    check(kernel.setArg(0, buffer), doing);
    check(context.service_queue().enqueueNDRangeKernel(kernel, cl::NullRange, 1, 1), doing);
    check(context.service_queue().enqueueReadBuffer(buffer, CL_TRUE, 0, bytes, answers.data()), doing);

    for (std::size_t i = 0; i < parameters.size(); ++i) {
        parameters[i]->size = answers[i].size;
        if (answers[i].match != 0) parameters[i]->type = candidates.at(answers[i].match - 1);
    }
}

}  // namespace

std::vector<backend::Signature> signatures_of(const Context& context, const cl::Program& program,
                                              const Rebuild& rebuild) {
    std::vector<backend::Signature> signatures;
    for (const std::string& name : kernel_names(program)) {
        const cl::Kernel kernel = create_kernel(program, name);
        backend::Signature& signature = signatures.emplace_back(backend::Signature{users_name(name), name});
        const auto count = query<cl_uint>(kernel, CL_KERNEL_NUM_ARGS);
        for (cl_uint index = 0; index < count; ++index)
            add_parameter(signature.parameters, parameter_of(kernel, index));
    }

    std::vector<Parameter*> unresolved;
    for (backend::Signature& signature : signatures) {
        for (Parameter& parameter : signature.parameters) {
            if (needs_probe(parameter)) unresolved.push_back(&parameter);
        }
    }
    try {
        if (!unresolved.empty()) probe(context, unresolved, rebuild);
    } catch (const CompileError&) {
        // Not every name can be spelled again, such as that of a pointer to an array. The driver still checks sizes.
    }
    for (backend::Signature& signature : signatures) {
        for (Parameter& parameter : signature.parameters) {
            parameter.name = users_name(parameter.name);
            // In OpenCL a vector of three takes the room of four.
            const auto numeric = backend::numeric_type(parameter.type);
            if (numeric && numeric->lanes == 3) parameter.type.back() = '4';
        }
    }
    return signatures;
}

}  // namespace yoke::opencl
