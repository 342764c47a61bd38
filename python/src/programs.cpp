// Compiling.
#include "binding.hpp"

namespace yoke::python {
namespace {

using Path = std::filesystem::path;
using Texts = std::vector<std::string>;

void bind_compile_options(nb::module_& module) {
    nb::class_<CompileOptions>(module, "CompileOptions",
                               "How to compile. Functions that compile take these as keywords.")
        .def(
            "__init__",
            [](CompileOptions* self, Language language, const std::string& name, const Defines& defines,
               const Texts& flags, const std::vector<Path>& include_dirs,
               const std::map<std::string, std::string>& includes, const Texts& instantiate, bool sub_groups) {
                new (self)
                    CompileOptions{language, name,        defines,   flags, {include_dirs.begin(), include_dirs.end()},
                                   includes, instantiate, sub_groups};
            },
            nb::kw_only(), "language"_a = Language::portable, "name"_a = CompileOptions{}.name,
            "defines"_a = nb::dict{}, "flags"_a = nb::tuple{}, "include_dirs"_a = nb::tuple{},
            "includes"_a = nb::dict{}, "instantiate"_a = nb::tuple{}, "sub_groups"_a = false,
            "A float in `defines` becomes a double, and a numpy.float32 a float. `includes` are headers' texts, by "
            "name.");
}

void bind_kernels(nb::module_& module) {
    bind_record<KernelParameter>(module, "KernelParameter", "What one argument is for, as far as the compiler tells.")
        .def_ro("name", &KernelParameter::name)
        .def_ro("type", &KernelParameter::type)
        .def_ro("dtype", &KernelParameter::dtype)
        .def_ro("is_array", &KernelParameter::is_array)
        .def_ro("read_only", &KernelParameter::read_only);
    bind_record<KernelInfo>(module, "KernelInfo", "What a kernel asks of the device and of its caller.")
        .def_ro("name", &KernelInfo::name)
        .def_ro("max_work_group_size", &KernelInfo::max_work_group_size)
        .def_ro("local_memory", &KernelInfo::local_memory)
        .def_ro("parameters", &KernelInfo::parameters);
    nb::class_<Kernel>(module, "Kernel", "One entry point of a program. Many threads may launch it at once.")
        .def_prop_ro("info", &Kernel::info)
        .def("__repr__", [](const Kernel& kernel) {
            std::string types;
            for (const KernelParameter& each : kernel.info().parameters)
                types += (types.empty() ? "" : ", ") + each.type + (each.is_array ? "*" : "");
            return "<yoke.Kernel " + kernel.info().name + "(" + types + ")>";
        });
    nb::class_<Program>(module, "Program", "Compiled device code.")
        .def("kernel", &Program::kernel, "name"_a, without_gil,
             "Raises InvalidArgument, which lists the kernels there are.")
        .def("kernel_names", &Program::kernel_names, "What `kernel` takes, in alphabetical order.")
        .def("symbol", &Program::symbol, "name"_a, without_gil, "The memory of a __constant__ or __device__ variable.")
        .def_prop_ro(
            "log", [](const Program& program) { return decoded(program.log()); }, "The compiler's warnings.")
        .def("__repr__",
             [](const Program& program) { return nb::str("<yoke.Program of {}>").format(program.kernel_names()); });
}

void bind_offline(nb::module_& module) {
    bind_record<KernelResources>(module, "KernelResources", "What a kernel would use, where the compiler tells.")
        .def_ro("name", &KernelResources::name)
        .def_ro("registers", &KernelResources::registers)
        .def_ro("spilled_bytes", &KernelResources::spilled_bytes)
        .def_ro("local_memory", &KernelResources::local_memory);
    bind_record<OfflineBuild>(module, "OfflineBuild", "The result of compile_offline.")
        .def_prop_ro("log", [](const OfflineBuild& build) { return decoded(build.log); })
        .def_ro("kernels", &OfflineBuild::kernels);
    module.def("offline_architectures", &offline_architectures, without_gil,
               "A sample of each vendor's, such as 'sm_90'.");
    module.def(
        "compile_offline",
        [](const Path& path, const std::string& architecture, const nb::kwargs& keywords) {
            const auto options = options_from<CompileOptions>(keywords);
            const WithoutGil released;
            return compile_offline(path, architecture, options);
        },
        "path"_a, "architecture"_a, "options"_a,
        "Compiles a file for a GPU that need not be here. The keywords are CompileOptions'.");
}

}  // namespace

void bind_programs(nb::module_& module) {
    bind_compile_options(module);
    bind_kernels(module);
    bind_offline(module);
    bound<Context>()
        .def(
            "compile",
            [](const Context& context, std::string_view source, const nb::kwargs& keywords) {
                const auto options = options_from<CompileOptions>(keywords);
                const WithoutGil released;
                return context.compile(source, options);
            },
            "source"_a, "options"_a,
            "Compiles source text, or takes it from the cache. The keywords are CompileOptions'.")
        .def(
            "compile_file",
            [](const Context& context, const Path& path, const nb::kwargs& keywords) {
                const auto options = options_from<CompileOptions>(keywords);
                const WithoutGil released;
                return context.compile_file(path, options);
            },
            "path"_a, "options"_a, "The same for a file, whose folder is searched for headers.")
        .def(
            "load",
            [](const Context& context, const nb::bytes& binary) {
                const std::span bytes{static_cast<const std::byte*>(binary.data()), binary.size()};
                const WithoutGil released;
                return context.load(bytes);
            },
            "binary"_a, "Loads a cubin or PTX.")
        .def("memoize", &Context::memoize, "key"_a, "build"_a, without_gil,
             "The kernel that the context keeps under `key`, which `build` makes on the first call.");
}

}  // namespace yoke::python
