#include "communicator.hpp"

#include <yoke/error.hpp>
#include <yoke/mpi.hpp>

#include <fmt/core.h>

#include <climits>
#include <exception>

namespace yoke {
inline namespace v2 {
namespace mpi {
namespace {

bool is_running() noexcept {
    int started = 0;
    int ended = 0;
    MPI_Initialized(&started);
    MPI_Finalized(&ended);
    return started != 0 && ended == 0;
}

}  // namespace

void check(int status, std::string_view call) {
    if (status == MPI_SUCCESS) return;
    std::string reason(MPI_MAX_ERROR_STRING, '\0');
    int length = 0;
    MPI_Error_string(status, reason.data(), &length);
    reason.resize(static_cast<std::size_t>(length));
    throw Error{fmt::format("{} failed: {}", call, reason)};
}

Communicator::Communicator(MPI_Comm original) {
    if (!is_running()) throw InvalidArgument{"yoke::mpi can only be used between MPI_Init and MPI_Finalize"};
    if (original == MPI_COMM_NULL) throw InvalidArgument{"the communicator is MPI_COMM_NULL"};

    // The duplicate inherits the handler, and the original gets its own back.
    MPI_Errhandler callers = MPI_ERRHANDLER_NULL;
    check(MPI_Comm_get_errhandler(original, &callers), "MPI_Comm_get_errhandler");
    MPI_Comm_set_errhandler(original, MPI_ERRORS_RETURN);
    int has_two_groups = 0;
    MPI_Comm_test_inter(original, &has_two_groups);
    const int status = has_two_groups != 0 ? MPI_SUCCESS : MPI_Comm_dup(original, &handle_);
    MPI_Comm_set_errhandler(original, callers);
    MPI_Errhandler_free(&callers);
    check(status, "MPI_Comm_dup");
    if (has_two_groups != 0) throw InvalidArgument{"yoke::mpi cannot use an intercommunicator"};
}

Communicator::~Communicator() {
    if (is_running()) MPI_Comm_free(&handle_);
}

int Communicator::rank() const {
    int rank = 0;
    check(MPI_Comm_rank(handle_, &rank), "MPI_Comm_rank");
    return rank;
}

void Communicator::collectively(const std::function<void()>& action) const {
    std::exception_ptr failure;
    std::string message = "an exception that is not a std::exception";
    try {
        if (!action) throw InvalidArgument{"collectively needs a function to call, but got an empty one"};
        action();
    } catch (const std::exception& error) {
        failure = std::current_exception();
        message = error.what();
    } catch (...) {
        failure = std::current_exception();
    }

    constexpr int nobody = INT_MAX;
    int first_failed = failure ? rank() : nobody;
    check(MPI_Allreduce(MPI_IN_PLACE, &first_failed, 1, MPI_INT, MPI_MIN, handle_), "MPI_Allreduce");
    if (first_failed == nobody) return;

    int length = static_cast<int>(message.size());
    check(MPI_Bcast(&length, 1, MPI_INT, first_failed, handle_), "MPI_Bcast");
    message.resize(static_cast<std::size_t>(length));
    check(MPI_Bcast(message.data(), length, MPI_CHAR, first_failed, handle_), "MPI_Bcast");
    if (failure) std::rethrow_exception(failure);
    throw Error{fmt::format("on rank {}: {}", first_failed, message)};
}

std::string Communicator::pass_on(const std::string& text, int to, int from) const {
    const int length = static_cast<int>(text.size());
    int their_length = 0;
    check(MPI_Sendrecv(&length, 1, MPI_INT, to, 0, &their_length, 1, MPI_INT, from, 0, handle_, MPI_STATUS_IGNORE),
          "MPI_Sendrecv");
    std::string theirs(static_cast<std::size_t>(their_length), '\0');
    check(MPI_Sendrecv(text.data(), length, MPI_CHAR, to, 0, theirs.data(), their_length, MPI_CHAR, from, 0, handle_,
                       MPI_STATUS_IGNORE),
          "MPI_Sendrecv");
    return theirs;
}

void collectively(MPI_Comm communicator, const std::function<void()>& action) {
    Communicator{communicator}.collectively(action);
}

}  // namespace mpi
}  // namespace v2
}  // namespace yoke
