// A view on the device, with the host's own record of its whole buffer and of where its elements lie.
#pragma once

#include "conformance/fixture.hpp"
#include "conformance/random_views.hpp"

#include <cstring>

namespace test {

class HostedView {
public:
    /// A matrix whose rows are `pitch` apart, `offset` elements into its buffer.
    struct Rows {
        std::int64_t count;
        std::int64_t width;
        std::int64_t pitch;
        std::int64_t offset = 0;
    };

    /// The buffer ends with the last row, and holds random bytes.
    HostedView(OnDevice& device, yoke::DType dtype, const Rows& rows)
        : HostedView{device, dtype, rows.offset + rows.count * rows.pitch} {
        array = yoke::Array{base_.buffer(), dtype, {rows.count, rows.width}, {{rows.count, rows.pitch}, rows.offset}};
        for (std::int64_t i = 0; i < rows.count * rows.width; ++i) {
            places_.push_back(rows.offset + i / rows.width * rows.pitch + i % rows.width);
        }
    }

    HostedView(OnDevice& device, yoke::DType dtype, const ViewRecipe& recipe)
        : HostedView{device, dtype, recipe.span()} {
        array = recipe.apply(base_.buffer(), dtype, 0);
        places_ = recipe.places();
    }

    [[nodiscard]] std::size_t size() const { return places_.size(); }

    /// Element `i`, in row-major order, of the host's record.
    template <typename T>
    [[nodiscard]] T get(std::size_t i) const {
        T value{};
        std::memcpy(&value, address(i), sizeof value);
        return value;
    }
    template <typename T>
    void expect(std::size_t i, const T& value) const {
        std::memcpy(address(i), &value, sizeof value);
    }

    /// Whether the device's buffer equals the record, in and around the view.
    [[nodiscard]] bool as_expected() const {
        return std::ranges::equal(base_.get(queue_).buffer().host(), record_.buffer().host());
    }

    yoke::Array array;

private:
    HostedView(OnDevice& device, yoke::DType dtype, std::int64_t span)
        : array{device.context, dtype, {span}}, queue_{device.queue}, base_{array}, record_{dtype, {span}} {
        device.random.fill(record_.buffer().host());
        base_.set(queue_, record_);
    }

    [[nodiscard]] std::byte* address(std::size_t i) const {
        return &record_.buffer().host()[static_cast<std::size_t>(places_[i]) * record_.dtype().size];
    }

    yoke::CommandQueue queue_;
    yoke::Array base_;
    yoke::Array record_;
    std::vector<std::int64_t> places_;
};

}  // namespace test
