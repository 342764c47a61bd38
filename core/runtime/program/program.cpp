// Finding a program's kernels and symbols.
#include <yoke/program.hpp>

#include "base/access.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"
#include "runtime/memory/buffer_state.hpp"
#include "runtime/program/program_state.hpp"

#include <algorithm>

namespace yoke {
inline namespace v2 {

using namespace detail;

namespace {

/// Spaces do not matter in "scale<float, 4>".
std::string without_spaces(std::string_view name) {
    return join(split(name, " "), "");
}

std::size_t find_signature(const std::vector<backend::Signature>& signatures, std::string_view name) {
    std::vector<std::string> names;
    std::vector<std::string> matching_symbols;
    std::size_t match = 0;
    for (std::size_t i = 0; i < signatures.size(); ++i) {
        if (signatures[i].symbol == name) return i;
        names.push_back(signatures[i].name);
        if (without_spaces(signatures[i].name) != without_spaces(name)) continue;
        matching_symbols.push_back(signatures[i].symbol);
        match = i;
    }
    if (matching_symbols.empty()) {
        fail("the program has no kernel '{}'; it has {}", name, names.empty() ? "none" : join(names, ", "));
    }
    if (matching_symbols.size() > 1) {
        fail("the kernel '{}' is overloaded; ask for one of {}", name, join(matching_symbols, ", "));
    }
    return match;
}

}  // namespace

Kernel Program::kernel(std::string_view name) const {
    LoadedProgram& program = *state_->loaded;
    const std::size_t index = find_signature(program.signatures, name);
    const backend::Signature& signature = program.signatures[index];
    if (signature.parameters.size() >= backend::max_arguments) {
        fail<Unsupported>("kernel {} has {} parameters, and the limit is {}: pass a struct", name,
                          signature.parameters.size(), backend::max_arguments - 1);
    }

    auto kernel = std::make_shared<LoadedKernel>();
    state_->context->health().call_driver([&] {
        const std::scoped_lock lock{program.mutex};
        if (!program.kernels[index]) program.kernels[index] = own(program.driver->kernel(signature));
        kernel->driver = program.kernels[index].get();
    });
    kernel->program = state_->loaded;
    kernel->signature = &signature;
    kernel->limits = kernel->driver->limits();
    kernel->parameters = checked_parameters(signature, state_->context->settings().guard_mode);
    kernel->info = {signature.name, kernel->limits.work_group_size, kernel->limits.static_local_memory};
    for (const CheckedParameter& parameter : kernel->parameters) kernel->info.parameters.push_back(parameter.info());
    return Access::make<Kernel>(std::make_shared<KernelState>(KernelState{state_->context, std::move(kernel)}));
}

std::vector<std::string> Program::kernel_names() const {
    const std::vector<backend::Signature>& signatures = state_->loaded->signatures;
    std::vector<std::string> names(signatures.size());
    std::ranges::transform(signatures, names.begin(), [&](const backend::Signature& signature) {
        return std::ranges::count(signatures, signature.name, &backend::Signature::name) == 1 ? signature.name
                                                                                              : signature.symbol;
    });
    std::ranges::sort(names);
    return names;
}

Buffer Program::symbol(std::string_view name) const {
    backend::Symbol symbol =
        state_->context->health().call_driver([&] { return state_->loaded->driver->symbol(std::string{name}); });
    return unpooled_buffer(state_->context, own(std::move(symbol.memory)), symbol.size, Memory::device, state_->loaded);
}

const std::string& Program::log() const noexcept {
    return state_->loaded->log;
}

const KernelInfo& Kernel::info() const noexcept {
    return state_->loaded->info;
}

}  // namespace v2
}  // namespace yoke
