#include "binding.hpp"

NB_MODULE(yoke, module) {
    using namespace yoke::python;
    module.doc() = "One checked, tuned API over CUDA and OpenCL devices.";
    module.attr("__version__") = YOKE_VERSION;
    // Handles that a daemon thread or a cycle still holds at exit are no fault.
    nb::set_leak_warnings(false);
    for (const auto bind :
         {bind_errors, bind_devices, bind_programs, bind_queues, bind_recordings, bind_arrays, bind_halos_and_textures,
          bind_interop, bind_dlpack, bind_expressions, bind_reductions, bind_builtins, bind_operations,
          bind_builtin_operations, bind_search, bind_tuning, bind_stored_tuning})
        bind(module);
    start_services();
}
