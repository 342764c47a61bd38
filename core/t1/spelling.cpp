#include "t1/spelling.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstddef>

namespace yoke::t1 {
namespace {

/// The format's keys that are themselves within a slip or two of another.
constexpr std::array<std::string_view, 10> similar_keys{"GridDivX", "GridDivY", "GridDivZ",  "LocalSize", "GlobalSize",
                                                        "Value",    "Values",   "FillValue", "FillType",  "MemType"};

bool same_letter(unsigned char a, unsigned char b) {
    return std::tolower(a) == std::tolower(b);
}

/// A slip adds a letter, drops one, changes one, or swaps two.
bool within_slips(std::string_view a, std::string_view b, int slips) {
    while (!a.empty() && !b.empty() && std::ranges::equal(a.substr(0, 1), b.substr(0, 1), same_letter)) {
        a.remove_prefix(1);
        b.remove_prefix(1);
    }
    if (a.empty() || b.empty()) return a.size() + b.size() <= static_cast<std::size_t>(slips);
    if (slips-- == 0) return false;
    const bool swapped = a.size() > 1 && b.size() > 1 && a[0] == b[1] && a[1] == b[0];
    return within_slips(a.substr(1), b, slips) || within_slips(a, b.substr(1), slips) ||
           within_slips(a.substr(1), b.substr(1), slips) || (swapped && within_slips(a.substr(2), b.substr(2), slips));
}

}  // namespace

bool is_misspelling(std::string_view key, std::string_view wanted) {
    if (key == wanted || std::ranges::count(similar_keys, key) != 0) return false;
    return within_slips(key, wanted, wanted.size() < 4 ? 0 : (wanted.size() < 8 ? 1 : 2));
}

}  // namespace yoke::t1
