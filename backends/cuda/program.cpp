#include "cuda/program.hpp"

#include "base/fail.hpp"
#include "cuda/buffer.hpp"
#include "cuda/signatures.hpp"

namespace yoke::cuda {
namespace {

bool is_refusal(CUresult result) {
    return result == CUDA_ERROR_INVALID_IMAGE || result == CUDA_ERROR_NO_BINARY_FOR_GPU ||
           result == CUDA_ERROR_INVALID_PTX || result == CUDA_ERROR_UNSUPPORTED_PTX_VERSION ||
           result == CUDA_ERROR_INVALID_SOURCE;
}

}  // namespace

void Program::Unload::operator()(CUlibrary library) const noexcept {
    const Current current{context};
    cu.LibraryUnload(library);
}

Program::Program(CUcontext context, std::size_t local_memory_limit, const std::string& image, std::string_view origin)
    : context_{context}, local_memory_limit_{local_memory_limit}, library_{nullptr, Unload{context}} {
    const Current current{context};
    CUlibrary library = nullptr;
    CUresult result = cu.LibraryLoadData(&library, image.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0);
    library_.reset(library);
    // Loading is lazy, so ask for the module now, to meet any error here.
    CUmodule module = nullptr;
    if (result == CUDA_SUCCESS) result = cu.LibraryGetModule(&module, library);
    if (is_refusal(result)) {
        const char* meaning = nullptr;
        cu.GetErrorString(result, &meaning);
        throw CompileError{fmt::format("the driver, for CUDA {}, cannot load {}", version_text(cu.version), origin),
                           meaning != nullptr ? meaning : ""};
    }
    check(result, "loading a program");
}

std::pair<CUkernel, CUfunction> Program::find(const std::string& symbol) const {
    CUkernel kernel = nullptr;
    CUfunction function = nullptr;
    check(cu.LibraryGetKernel(&kernel, library_.get(), symbol.c_str()), "finding a kernel");
    check(cu.KernelGetFunction(&function, kernel), "loading a kernel");
    return {kernel, function};
}

std::unique_ptr<backend::Kernel> Program::kernel(const backend::Signature& signature) {
    const Current current{context_};
    const std::pair<CUkernel, CUfunction> found = find(signature.symbol);
    const auto attribute = [&](CUfunction_attribute which) {
        int value = 0;
        check(cu.FuncGetAttribute(&value, which, found.second), "querying a kernel");
        return value;
    };
    const int static_local = attribute(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
    // A kernel gets more than 48 KiB only if it has asked.
    check(cu.FuncSetAttribute(found.second, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                              static_cast<int>(local_memory_limit_) - static_local),
          "raising a kernel's limit on local memory");
    return std::make_unique<Kernel>(found.first,
                                    backend::KernelLimits{attribute(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
                                                          static_cast<std::size_t>(static_local)});
}

backend::Symbol Program::symbol(const std::string& name) {
    const Current current{context_};
    CUdeviceptr address = 0;
    std::size_t size = 0;
    const CUresult result = cu.LibraryGetGlobal(&address, &size, library_.get(), name.c_str());
    if (result == CUDA_ERROR_NOT_FOUND) fail("the program has no __constant__ or __device__ variable '{}'", name);
    check(result, "finding a symbol");
    return {std::make_unique<Buffer>(context_, address, nullptr, nullptr), size};
}

std::vector<std::size_t> Program::parameter_sizes(const std::string& symbol) const {
    if (cu.FuncGetParamInfo == nullptr) {
        fail<Unsupported>("checking a cubin's launches needs a driver for CUDA 12.4, and this is for {}: load PTX",
                          version_text(cu.version));
    }
    const Current current{context_};
    CUfunction function = find(symbol).second;
    std::vector<std::size_t> sizes;
    std::size_t offset = 0;
    // The driver marks the end with an error, which compute-sanitizer would report, so stop before it where possible.
    const std::size_t count = parameter_count(symbol).value_or(SIZE_MAX);
    std::size_t size = 0;
    while (sizes.size() < count && cu.FuncGetParamInfo(function, sizes.size(), &offset, &size) == CUDA_SUCCESS) {
        sizes.push_back(size);
    }
    return sizes;
}

}  // namespace yoke::cuda
