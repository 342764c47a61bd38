#include "report/escape.hpp"

#include "json.hpp"

#include <algorithm>

namespace yoke::tool {
namespace {

bool is_ascii(char byte) {
    return static_cast<unsigned char>(byte) < 0x80;
}

bool continues_a_character(char byte) {
    return (static_cast<unsigned char>(byte) & 0xc0U) == 0x80;
}

bool is_unprintable(char byte) {
    return static_cast<unsigned char>(byte) < ' ' && byte != '\n' && byte != '\r' && byte != '\t';
}

std::string shorten(std::string_view text, std::size_t max_bytes) {
    if (text.size() <= max_bytes) return std::string{text};
    while (max_bytes > 0 && continues_a_character(text[max_bytes])) --max_bytes;
    return std::string{text.substr(0, max_bytes)} + "…";
}

/// The JSON library has a UTF-8 decoder that replaces bad bytes, but offers it only through `dump`.
std::string repair_utf8(const std::string& text) {
    if (std::ranges::all_of(text, is_ascii)) return text;
    return Json::parse(Json(text).dump(-1, ' ', false, Json::error_handler_t::replace)).get<std::string>();
}

}  // namespace

std::string escape_html(std::string_view text, std::size_t max_bytes) {
    std::string escaped;
    for (const char byte : repair_utf8(shorten(text, max_bytes))) {
        switch (byte) {
            case '&': escaped += "&amp;"; break;
            case '<': escaped += "&lt;"; break;
            case '>': escaped += "&gt;"; break;
            case '"': escaped += "&quot;"; break;
            case '\'': escaped += "&#39;"; break;
            default: escaped += is_unprintable(byte) ? ' ' : byte;
        }
    }
    return escaped;
}

}  // namespace yoke::tool
