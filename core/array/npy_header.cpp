#include "array/npy_header.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <bit>
#include <optional>

namespace yoke::detail {
namespace {

// NumPy's letters, in the order of DType::Kind.
constexpr std::string_view kind_letters = "biufcV";
constexpr char native_order = std::endian::native == std::endian::little ? '<' : '>';
constexpr char foreign_order = std::endian::native == std::endian::little ? '>' : '<';

bool is_supported(DType type) {
    switch (type.kind) {
        case DType::Kind::boolean: return type.size == 1;
        case DType::Kind::real: return type.size == 2 || type.size == 4 || type.size == 8;
        case DType::Kind::complex: return type.size == 8 || type.size == 16;
        case DType::Kind::opaque: return type.size != 0;
        default: return std::has_single_bit(type.size) && type.size <= 8;
    }
}

DType parse_descr(std::string_view descr) {
    const std::string_view code = descr.substr(descr.find_first_of("<>|=") == 0 ? 1 : 0);
    if (const std::size_t kind = code.empty() ? std::string_view::npos : kind_letters.find(code[0]);
        kind != std::string_view::npos) {
        const DType type{static_cast<DType::Kind>(kind), parse_number<std::size_t>(code.substr(1)).value_or(0)};
        if (is_supported(type)) return type;
    }
    fail("its dtype '{}' is not supported", descr);
}

class Parser {
public:
    explicit Parser(std::string_view text) : rest_{trim(text)} {}

    bool accept(std::string_view token) {
        if (!rest_.starts_with(token)) return false;
        rest_ = trim(rest_.substr(token.size()));
        return true;
    }

    void expect(std::string_view token) {
        if (!accept(token)) fail("its header is malformed: {} is missing", token);
    }

    std::string_view string() {
        const std::size_t close = rest_.find_first_of("'\"") == 0 ? rest_.find(rest_[0], 1) : std::string_view::npos;
        if (close == std::string_view::npos) fail("its header is malformed: a quoted string is missing");
        const std::string_view text = rest_.substr(1, close - 1);
        rest_ = trim(rest_.substr(close + 1));
        return text;
    }

    bool boolean() {
        if (accept("True")) return true;
        expect("False");
        return false;
    }

    Shape tuple() {
        Shape shape;
        expect("(");
        while (!accept(")")) {
            const std::string_view digits = rest_.substr(0, rest_.find_first_not_of("0123456789"));
            const std::optional extent = parse_number<std::int64_t>(digits);
            if (!extent) fail("its header is malformed: the shape is not a tuple of sizes");
            shape.push_back(*extent);
            expect(digits);
            accept("L");  // Python 2 wrote long integers so.
            if (!rest_.starts_with(')')) expect(",");
        }
        return shape;
    }

private:
    std::string_view rest_;
};

}  // namespace

NpyHeader parse_npy_header(std::string_view text) {
    std::optional<std::string_view> descr;
    std::optional<bool> fortran_order;
    std::optional<Shape> shape;
    Parser parser{text};
    parser.expect("{");
    while (!parser.accept("}")) {
        const std::string_view key = parser.string();
        parser.expect(":");
        if (key == "descr") {
            if (parser.accept("[")) fail("it has a structured dtype, which is not supported");
            descr = parser.string();
        } else if (key == "fortran_order") {
            fortran_order = parser.boolean();
        } else if (key == "shape") {
            shape = parser.tuple();
        } else {
            fail("its header has the unknown key '{}'", key.substr(0, 40));
        }
        parser.accept(",");
    }
    if (!descr || !fortran_order || !shape) fail("its header lacks one of descr, fortran_order and shape");
    return {parse_descr(*descr), *shape, *fortran_order, descr->starts_with(foreign_order)};
}

std::string format_npy_header(DType dtype, const Shape& shape) {
    const bool ordered = dtype.size > 1 && dtype.kind != DType::Kind::opaque;
    return fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': {}, }}", ordered ? native_order : '|',
                       kind_letters[static_cast<std::size_t>(dtype.kind)], dtype.size, shape.to_string());
}

}  // namespace yoke::detail
