// The base of the objects that a backend makes.
#pragma once

namespace yoke::backend {

/// Core promises every backend object that its context outlives it, that it is destroyed only once no queued work
/// uses it, and that arguments have been checked. In return any thread may call it, at the same time as others; it
/// reports failure by a yoke::Error; and it leaves the thread's current context as it found it.
class Interface {
public:
    Interface() = default;
    Interface(const Interface&) = delete;
    Interface& operator=(const Interface&) = delete;
    virtual ~Interface() = default;

    /// The driver's own handle, where users can have it.
    [[nodiscard]] virtual void* native() const noexcept { return nullptr; }
};

}  // namespace yoke::backend
