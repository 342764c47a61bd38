#include "cuda/signatures.hpp"

#include <cxxabi.h>
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <memory>

namespace yoke::cuda {
namespace {

using backend::Parameter;
constexpr std::size_t none = std::string_view::npos;

std::string_view trim(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
    return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
}

std::size_t leading_number(std::string_view text) {
    std::size_t value = 0;
    std::from_chars(text.data(), text.data() + text.size(), value);
    return value;
}

/// The last `wanted` that is outside all brackets, where an opening bracket counts as outside itself.
std::size_t find_last_outside_brackets(std::string_view text, char wanted) {
    int depth = 0;
    for (std::size_t at = text.size(); at-- > 0;) {
        if (text[at] == ')' || text[at] == '>') ++depth;
        if (text[at] == '(' || text[at] == '<') --depth;
        if (depth == 0 && text[at] == wanted) return at;
    }
    return none;
}

std::vector<std::string_view> split_list(std::string_view list) {
    std::vector<std::string_view> items;
    for (list = trim(list); !list.empty();) {
        const std::size_t comma = find_last_outside_brackets(list, ',');
        items.insert(items.begin(), trim(list.substr(comma == none ? 0 : comma + 1)));
        list = list.substr(0, comma == none ? 0 : comma);
    }
    return items;
}

std::string_view unqualified(std::string_view type) {
    for (const std::string_view qualifier : {" restrict", " volatile", " const"}) {
        if (type.ends_with(qualifier)) return unqualified(type.substr(0, type.size() - qualifier.size()));
    }
    return type;
}

Parameter parameter_of(std::string_view declared, std::size_t size) {
    const std::string_view type = unqualified(declared);
    if (type.starts_with("yoke_local<")) return {Parameter::Kind::local, std::string{type}, size};
    if (constexpr std::string_view prefix = "yoke_texture_"; type.starts_with(prefix)) {
        const std::size_t open = type.find('<');
        const std::string_view component = type.substr(open + 1, type.size() - open - 2);
        return {Parameter::Kind::texture,
                fmt::format("TEXTURE_{}({})", type.substr(prefix.size(), open - prefix.size()),
                            component == "unsigned int" ? "uint" : component),
                size};
    }
    if (type.ends_with('*')) {
        const std::string_view pointee = type.substr(0, type.size() - 1);
        const std::string_view bare = unqualified(pointee);
        return {.kind = Parameter::Kind::pointer,
                .type = std::string{bare},
                .size = size,
                .read_only = pointee.find(" const", bare.size()) != none};
    }
    if (type.find("(*)") != none) return {Parameter::Kind::pointer, std::string{type}, size};
    // A member of a template, such as Traits<T>::pointer, keeps that name whatever it stands for.
    const bool dependent = type.find(">::") != none || type.starts_with("decltype") || type.ends_with('&');
    return {dependent ? Parameter::Kind::unknown : Parameter::Kind::value, std::string{type}, size};
}

/// From a declaration such as ".param .u64 name" or ".param .align 8 .b8 name[24]".
std::size_t ptx_parameter_size(std::string_view declaration) {
    const std::size_t bracket = declaration.find('[');
    const std::size_t count = bracket == none ? 1 : leading_number(declaration.substr(bracket + 1));
    for (std::size_t dot = declaration.find('.'); dot != none && dot + 2 < declaration.size();
         dot = declaration.find('.', dot + 1)) {
        const std::size_t bits = leading_number(declaration.substr(dot + 2));
        if (bits != 0) return bits / 8 * count;
    }
    return 0;
}

std::string without_comments(std::string_view ptx) {
    std::string code;
    while (!ptx.empty()) {
        const std::size_t slash = std::min(ptx.find('/'), ptx.size());
        code += ptx.substr(0, slash);
        ptx.remove_prefix(slash);
        const std::string_view closer = ptx.starts_with("//") ? "\n" : (ptx.starts_with("/*") ? "*/" : "/");
        ptx.remove_prefix(std::min(std::min(ptx.find(closer), ptx.size()) + closer.size(), ptx.size()));
        code += ' ';
    }
    return code;
}

struct Declaration {
    std::string name;
    std::vector<std::string> types;
};

std::optional<Declaration> demangle(const std::string& symbol) {
    // The demangler would read a plain name such as "f" as a type.
    if (!symbol.starts_with("_Z")) return std::nullopt;
    const std::unique_ptr<char, void (*)(void*)> demangled{
        abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free};
    const std::string_view text = demangled ? demangled.get() : "";
    const std::size_t open = find_last_outside_brackets(text, '(');
    if (open == none) return std::nullopt;
    std::string_view name = text.substr(0, open);
    for (const std::string_view prefix : {"void ", "(anonymous namespace)::"}) {
        if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
    }
    const std::vector<std::string_view> types = split_list(text.substr(open + 1, text.size() - open - 2));
    return Declaration{std::string{name}, {types.begin(), types.end()}};
}

}  // namespace

backend::Signature signature_of(const std::string& symbol, const std::vector<std::size_t>& parameter_sizes) {
    const Declaration declared = demangle(symbol).value_or(Declaration{symbol, {}});
    backend::Signature signature{.name = declared.name, .symbol = symbol, .trailing_local = true};
    for (std::size_t i = 0; i < parameter_sizes.size(); ++i) {
        signature.parameters.push_back(declared.types.size() == parameter_sizes.size()
                                           ? parameter_of(declared.types[i], parameter_sizes[i])
                                           : Parameter{.size = parameter_sizes[i]});
        Parameter& parameter = signature.parameters.back();
        parameter.or_texture = parameter.kind == Parameter::Kind::unknown
                                   ? parameter.size == sizeof(std::uint64_t)
                                   : parameter.kind == Parameter::Kind::value && parameter.type == "unsigned long long";
    }
    return signature;
}

std::optional<std::size_t> parameter_count(const std::string& symbol) {
    const std::optional<Declaration> declared = demangle(symbol);
    return declared ? std::optional{declared->types.size()} : std::nullopt;
}

std::vector<backend::Signature> ptx_signatures(std::string_view ptx) {
    constexpr std::string_view keyword = ".entry";
    const std::string code = without_comments(ptx);
    std::vector<backend::Signature> signatures;
    for (std::size_t at = code.find(keyword); at != none; at = code.find(keyword, at + 1)) {
        const std::string_view rest = std::string_view{code}.substr(at + keyword.size());
        const std::size_t head_end = rest.find_first_of("{;");
        // A declaration ends with a semicolon and has no body.
        if (head_end == none || rest[head_end] == ';' || rest.find_first_of(" \t\r\n") != 0) continue;
        const std::string_view head = trim(rest.substr(0, head_end));
        std::vector<std::size_t> sizes;
        if (const std::size_t open = head.find('('); open != none) {
            for (const std::string_view parameter : split_list(head.substr(open + 1, head.find(')') - open - 1))) {
                sizes.push_back(ptx_parameter_size(parameter));
            }
        }
        signatures.push_back(signature_of(std::string{head.substr(0, head.find_first_of("( \t\r\n"))}, sizes));
    }
    return signatures;
}

std::int64_t ptx_launch_bound(std::string_view ptx, const std::string& symbol) {
    constexpr std::string_view keyword = ".maxntid ";
    const std::string_view rest = ptx.substr(std::min(ptx.find(".entry " + symbol + "("), ptx.size()));
    const std::string_view head = rest.substr(0, rest.find('{'));
    const std::size_t bound = head.find(keyword);
    return bound == none ? 0 : static_cast<std::int64_t>(leading_number(head.substr(bound + keyword.size())));
}

}  // namespace yoke::cuda
