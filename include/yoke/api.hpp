// What every public header needs: symbol visibility and the pointer inside a handle.
#pragma once

#include <memory>
#include <utility>

#define YOKE_API __attribute__((visibility("default")))

// For a function whose result outlives the temporary that it is called on.
#if __has_cpp_attribute(gnu::no_dangling)
#define YOKE_NOT_DANGLING [[gnu::no_dangling]]
#else
#define YOKE_NOT_DANGLING
#endif

namespace yoke {
inline namespace v2 {
namespace detail {

/// The library's way into the private parts of handles.
struct Access;

/// A shared pointer that copies when moved, so that no handle is ever empty.
template <typename State>
class Shared {
public:
    explicit Shared(std::shared_ptr<State> state) noexcept : state_{std::move(state)} {}
    Shared(const Shared&) = default;
    Shared& operator=(const Shared&) = default;
    ~Shared() = default;

    State* operator->() const noexcept { return state_.get(); }
    State& operator*() const noexcept { return *state_; }
    [[nodiscard]] const std::shared_ptr<State>& pointer() const noexcept { return state_; }
    bool operator==(const Shared&) const = default;

private:
    std::shared_ptr<State> state_;
};

}  // namespace detail
}  // namespace v2
}  // namespace yoke
