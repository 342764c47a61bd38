#include <yoke/dtype.hpp>

#include "base/fail.hpp"
#include "base/text.hpp"

#include <array>

namespace yoke {
inline namespace v2 {
namespace {

struct Family {
    DType::Kind kind;
    std::string_view name;
    std::size_t smallest;
    std::size_t largest;
};

constexpr std::array families{Family{DType::Kind::signed_integer, "int", 1, 8},
                              Family{DType::Kind::unsigned_integer, "uint", 1, 8},
                              Family{DType::Kind::real, "float", 2, 8}, Family{DType::Kind::complex, "complex", 8, 16}};

}  // namespace

std::string DType::name() const {
    for (const Family& family : families) {
        if (family.kind == kind) return fmt::format("{}{}", family.name, size * 8);
    }
    return kind == Kind::boolean ? "bool" : fmt::format("opaque{}", size);
}

DType DType::parse(std::string_view name) {
    const std::string wanted = detail::to_lower(detail::trim(name));
    if (wanted == "bool") return dtype<bool>;
    if (constexpr std::string_view prefix = "opaque"; wanted.starts_with(prefix)) {
        const std::size_t size = detail::parse_number<std::size_t>(wanted.substr(prefix.size())).value_or(0);
        if (size != 0) return {Kind::opaque, size};
    }
    std::string known = "bool";
    for (const Family& family : families) {
        for (DType type{family.kind, family.smallest}; type.size <= family.largest; type.size *= 2) {
            if (wanted == type.name() || wanted == fmt::format("{}{}", family.name[0], type.size * 8)) return type;
            known += ", " + type.name();
        }
    }
    fail("'{}' is not a dtype; there are {}, and short forms such as f32", name, known);
}

}  // namespace v2
}  // namespace yoke
