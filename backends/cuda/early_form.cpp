#include "cuda/early_form.hpp"

#include <fmt/core.h>

namespace yoke::cuda {
namespace {

constexpr std::string_view kernels_as_functions = R"(
#undef KERNEL
#define KERNEL __device__ __forceinline__
#undef RESTRICT
#define RESTRICT
#undef REQD_WORK_GROUP_SIZE
#define REQD_WORK_GROUP_SIZE(x, y, z)
#undef YOKE_ROOMY_WORK_GROUP
#define YOKE_ROOMY_WORK_GROUP(size)
)";

constexpr std::string_view early_kernel = R"(

template <typename... yoke_types>
__global__ void {bound} yoke_early_form(yoke_types... yoke_arguments) {{
    asm volatile("griddepcontrol.launch_dependents; griddepcontrol.wait;" ::: "memory");
    {kernel}(yoke_arguments...);
}}
template <typename... yoke_types>
constexpr auto yoke_early_form_of(void (*)(yoke_types...)) {{ return &yoke_early_form<yoke_types...>; }}
)";

constexpr std::size_t none = std::string_view::npos;

/// Whether a name that is declared in this space, as in ".global .align 4 .b8 table[16];", comes up again.
bool uses_variable(std::string_view ptx, std::string_view space) {
    for (std::size_t at = ptx.find(space); at != none; at = ptx.find(space, at + 1)) {
        std::string_view name = ptx.substr(0, ptx.find_first_of("[=;", at));
        name = name.substr(0, name.find_last_not_of(' ') + 1);
        name.remove_prefix(name.rfind(' ') + 1);
        if (ptx.find(name) != ptx.rfind(name)) return true;
    }
    return false;
}

}  // namespace

std::string with_early_form(const std::string& text, const backend::Source& source) {
    const std::string bound =
        source.early_group_size != 0 ? fmt::format("__launch_bounds__({}, 1)", source.early_group_size) : "";
    return std::string{kernels_as_functions} + text +
           fmt::format(early_kernel, fmt::arg("bound", bound), fmt::arg("kernel", source.early_form_of));
}

std::string early_form_expression(const backend::Source& source) {
    return fmt::format("yoke_early_form_of({})", source.early_form_of);
}

bool may_start_early(std::string_view ptx) {
    // The form is a program of its own, and so would have its own copy of a variable. A load that is marked `.nc` may
    // be moved ahead of the wait.
    return !uses_variable(ptx, ".global ") && !uses_variable(ptx, ".const ") && ptx.find(".nc.") == none;
}

}  // namespace yoke::cuda
