#include "cuda/cubin.hpp"

#include "base/fail.hpp"

#include <elf.h>

#include <cstring>

namespace yoke::cuda {
namespace {

// The bit of a symbol's st_other that marks an entry point.
constexpr unsigned kernel_flag = 0x10;

std::string_view part(std::string_view image, std::size_t offset, std::size_t size) {
    if (offset > image.size() || size > image.size() - offset) fail("the cubin is truncated or damaged");
    return image.substr(offset, size);
}

template <typename Record>
Record record(std::string_view table, std::size_t index) {
    Record value{};
    std::memcpy(&value, part(table, index * sizeof value, sizeof value).data(), sizeof value);
    return value;
}

}  // namespace

bool is_elf(std::string_view image) noexcept {
    return image.starts_with(ELFMAG);
}

std::vector<std::string> cubin_kernels(std::string_view image) {
    const auto header = record<Elf64_Ehdr>(image, 0);
    if (header.e_machine != EM_CUDA) fail("the binary is an ELF file, but not a cubin");
    part(image, header.e_phoff, header.e_phnum * sizeof(Elf64_Phdr));
    const std::string_view sections = part(image, header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr));

    std::vector<std::string> kernels;
    for (std::size_t i = 0; i < header.e_shnum; ++i) {
        const auto section = record<Elf64_Shdr>(sections, i);
        // NVIDIA's own section types include some that take no room in the file.
        if (section.sh_type == SHT_NOBITS || section.sh_type >= SHT_LOPROC) continue;
        const std::string_view contents = part(image, section.sh_offset, section.sh_size);
        if (section.sh_type != SHT_SYMTAB) continue;

        const auto strings = record<Elf64_Shdr>(sections, section.sh_link);
        const std::string_view names = part(image, strings.sh_offset, strings.sh_size);
        for (std::size_t j = 0; j < contents.size() / sizeof(Elf64_Sym); ++j) {
            const auto symbol = record<Elf64_Sym>(contents, j);
            if (ELF64_ST_TYPE(symbol.st_info) != STT_FUNC || (symbol.st_other & kernel_flag) == 0) continue;
            const std::string_view name = part(names, symbol.st_name, names.size() - symbol.st_name);
            kernels.emplace_back(name.substr(0, name.find('\0')));
        }
    }
    return kernels;
}

}  // namespace yoke::cuda
