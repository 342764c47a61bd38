// A private line between the ranks, on which failures are exceptions.
#pragma once

#include <mpi.h>

#include <functional>
#include <string>
#include <string_view>

namespace yoke {
inline namespace v2 {
namespace mpi {

/// Throws Error unless the status is MPI_SUCCESS.
void check(int status, std::string_view call);

/// A duplicate of the caller's communicator, so that neither messages nor error handlers get mixed up.
class Communicator {
public:
    explicit Communicator(MPI_Comm original);
    ~Communicator();
    Communicator(const Communicator&) = delete;
    Communicator& operator=(const Communicator&) = delete;

    [[nodiscard]] MPI_Comm get() const noexcept { return handle_; }
    [[nodiscard]] int rank() const;

    /// As `mpi::collectively`.
    void collectively(const std::function<void()>& action) const;

    /// Sends text to one rank, and returns that of another. Either may be MPI_PROC_NULL.
    [[nodiscard]] std::string pass_on(const std::string& text, int to, int from) const;

private:
    MPI_Comm handle_ = MPI_COMM_NULL;
};

}  // namespace mpi
}  // namespace v2
}  // namespace yoke
