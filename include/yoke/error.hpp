// The exceptions that Yoke throws.
//
// Each function names its own. Besides those, any that uses a device may throw DeviceLost, and any that allocates
// OutOfMemory.
#pragma once

#include <yoke/api.hpp>

#include <stdexcept>
#include <string>

namespace yoke {
inline namespace v2 {

/// The base of every Yoke exception, and the type of those that fit no subclass, such as a failed file read.
class YOKE_API Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The call was wrong, and changed nothing.
class YOKE_API InvalidArgument : public Error {
public:
    using Error::Error;
};

/// No device fits the choice. The message lists the devices, and why any backend is missing.
class YOKE_API NoDevice : public Error {
public:
    using Error::Error;
};

/// The device or the host has too little memory, even after the pools gave theirs back.
class YOKE_API OutOfMemory : public Error {
public:
    using Error::Error;
};

/// This device or backend lacks the feature.
class YOKE_API Unsupported : public Error {
public:
    using Error::Error;
};

/// The device failed while running work. Every later call that uses the context's device throws this again.
class YOKE_API DeviceLost : public Error {
public:
    using Error::Error;
};

/// A program did not compile. The message ends with the compiler's log.
class YOKE_API CompileError : public Error {
public:
    CompileError(const std::string& summary, const std::string& log)
        : Error{summary + ":\n" + log}, log_start_{summary.size() + 2} {}

    /// The compiler's log, with the caller's own file names and line numbers.
    [[nodiscard]] std::string log() const { return what() + log_start_; }

private:
    std::size_t log_start_;
};

}  // namespace v2
}  // namespace yoke
