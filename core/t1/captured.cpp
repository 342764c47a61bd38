#include "t1/captured.hpp"

#include "t1/located.hpp"
#include "t1/space.hpp"

#include <algorithm>

namespace yoke::t1 {

/// The grid of each configuration, by the places of its values in their lists.
struct Captured::Launches {
    using Choices = std::vector<std::int64_t>;

    /// For the first so many parameters, as many as the configuration has.
    [[nodiscard]] Choices choices_of(const Config& config) const {
        Choices choices;
        for (const auto& [name, values] : std::span{parameters}.first(config.size()))
            choices.push_back(std::ranges::find(values, *config.find(name)) - values.begin());
        return choices;
    }

    std::vector<SearchSpace::Parameter> parameters;
    std::map<Choices, Grid> grids{};
};

namespace {

constexpr std::int64_t captured_version = 1;

/// It takes only plain numbers, as a table is too long for each to be an expression.
std::vector<std::int64_t> read_integers(const Field& list) {
    std::vector<std::int64_t> numbers;
    for (const Field& item : list.items()) {
        const Datum number = item.literal();
        numbers.push_back(located(item.place(), [&] { return number.whole(); }));
    }
    return numbers;
}

std::shared_ptr<const Captured::Launches> read_launches(const Field& own, const SearchSpace& space) {
    if (own["Version"].whole() != captured_version)
        own["Version"].reject(
            fmt::format("is {}, and this library knows {}", own["Version"].whole(), captured_version));
    auto launches = std::make_shared<Captured::Launches>(Captured::Launches{space.parameters()});
    const std::size_t count = space.parameters().size();
    for (const Field& row : own["Launches"].required().items()) {
        std::vector<std::int64_t> numbers = read_integers(row);
        if (numbers.size() != count + 6)
            row.reject(fmt::format("must have {} numbers: one for each parameter, and six sizes", count + 6));
        const auto size = [&](std::size_t first) {
            return LaunchSize{numbers[first], numbers[first + 1], numbers[first + 2]};
        };
        const Grid grid{size(count), size(count + 3)};
        numbers.resize(count);
        for (std::size_t i = 0; i != count; ++i) {
            const auto& [name, values] = space.parameters()[i];
            if (numbers[i] < 0 || numbers[i] >= std::ssize(values))
                row.reject(fmt::format("{} has no value number {}", name, numbers[i]));
        }
        launches->grids.insert_or_assign(std::move(numbers), grid);
    }
    return launches;
}

CapturedView read_view(const Field& own, std::size_t position, const std::vector<KernelArgument>& arguments) {
    const std::string type = own["DType"].text();
    const std::vector<std::int64_t> shape = read_integers(own["Shape"].required());
    const std::vector<std::int64_t> strides = read_integers(own["Strides"].required());
    if (shape.size() != strides.size()) own["Strides"].reject("must have one number for each in Shape");
    const std::int64_t offset = own["Offset"].whole();
    CapturedView view = located(own.place(), [&] {
        return CapturedView{own.place(), DType::parse(type), {Shape{shape}, Strides{strides}, offset}, false, {}};
    });
    view.is_view = own["IsView"].whole() != 0;
    if (const Field other = own["SameBufferAs"]) {
        const auto earlier = static_cast<std::size_t>(other.whole());
        if (earlier >= position || arguments[earlier].kind != KernelArgument::Kind::vector)
            other.reject("must be the position of an earlier Vector, counted from 0");
        view.same_buffer_as = earlier;
    }
    return view;
}

}  // namespace

Array CapturedView::over(const Buffer& buffer) const {
    return located(place, [&] {
        return Array{buffer, dtype, layout.shape, {.offset = layout.offset, .strides = layout.strides}};
    });
}

Grid Captured::grid(const Config& config) const {
    return launches->grids.at(launches->choices_of(config));
}

void keep_captured_launches(const Field& kernel, SearchSpace& space) {
    if (!kernel["Yoke"]) return;
    const std::shared_ptr<const Captured::Launches> launches = read_launches(kernel["Yoke"], space);
    // A condition for each leading run of parameters prunes early, however sparse the table is.
    std::vector<std::string> names;
    for (const SearchSpace::Parameter& parameter : launches->parameters) {
        names.push_back(parameter.name);
        space.require(names, [launches](const Config& config) {
            const Captured::Launches::Choices start = launches->choices_of(config);
            const auto next = launches->grids.lower_bound(start);
            return next != launches->grids.end() && std::equal(start.begin(), start.end(), next->first.begin());
        });
    }
}

std::optional<Captured> read_captured(const Field& kernel, const SearchSpace& space,
                                      const std::vector<KernelArgument>& arguments) {
    const Field own = kernel["Yoke"];
    if (!own) return std::nullopt;
    Captured captured;
    captured.launches = read_launches(own, space);
    captured.source_hash = own["SourceHash"].text();
    captured.sub_groups = own["SubGroups"].whole() != 0;
    for (const Field& entry : own["Key"].items()) captured.key.set(entry["Name"].text(), read_typed_value(entry));
    if (const Field tolerance = own["Tolerance"])
        captured.tolerance = {tolerance["Relative"].real(), tolerance["Absolute"].real()};
    const std::vector<Field> fields = kernel["Arguments"].items();
    for (std::size_t i = 0; i != fields.size(); ++i) {
        if (fields[i]["Yoke"] && arguments[i].kind == KernelArgument::Kind::vector)
            captured.views.emplace(i, read_view(fields[i]["Yoke"], i, arguments));
    }
    return captured;
}

}  // namespace yoke::t1
