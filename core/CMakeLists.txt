# What a backend may see: the public plain types and backend/, which is linked into a folder of its own to hide the rest.
set(interface_dir ${CMAKE_CURRENT_BINARY_DIR}/interface)
file(MAKE_DIRECTORY ${interface_dir})
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/backend ${interface_dir}/backend SYMBOLIC)
add_library(yoke_backend_interface INTERFACE)
target_include_directories(yoke_backend_interface INTERFACE ${interface_dir} ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(yoke_backend_interface INTERFACE fmt::fmt)

add_library(yoke_core OBJECT
    array/aliasing.cpp array/array.cpp array/dtype.cpp array/halo.cpp array/layout.cpp array/npy.cpp array/npy_header.cpp array/shape.cpp
    array/view.cpp
    copy/copy.cpp copy/host_copy.cpp copy/kernel_copy.cpp copy/plan.cpp copy/region.cpp copy/staging.cpp copy/team.cpp
    copy/transfer.cpp copy/zero.cpp
    device/device.cpp device/plugins.cpp
    fft/fft.cpp fft/plans.cpp fft/route.cpp fft/transform.cpp
    guard/guard.cpp
    launch/geometry.cpp launch/launch.cpp launch/parameter.cpp
    layout/overlap.cpp
    memory/buffer.cpp memory/host_access.cpp memory/host_memory.cpp memory/pool.cpp
    operation/dimension.cpp operation/graphviz.cpp operation/operation.cpp operation/sequence.cpp operation/slot.cpp
    program/cache_entry.cpp program/compile.cpp program/define.cpp program/disk_cache.cpp
    program/header_folder.cpp program/header_scan.cpp program/program.cpp program/source.cpp
    recording/recording.cpp recording/recording_state.cpp
    runtime/callbacks.cpp runtime/command_timer.cpp runtime/context.cpp runtime/context_state.cpp runtime/event.cpp
    runtime/exit.cpp runtime/graveyard.cpp runtime/interop.cpp runtime/live_contexts.cpp runtime/queue.cpp
    runtime/queue_state.cpp runtime/resource.cpp runtime/timeline.cpp
    search/config.cpp search/enumeration.cpp search/features.cpp search/gaussian_process.cpp search/history.cpp
    search/learner.cpp search/matrix.cpp search/search.cpp search/searcher.cpp search/space.cpp
    support/file.cpp support/hash.cpp support/log.cpp support/process.cpp support/text.cpp support/thread.cpp
    texture/texture.cpp texture/texture_copy.cpp
    trace/device_clock.cpp trace/host_slice.cpp trace/trace_file.cpp trace/tracks.cpp
    tuning/autotune.cpp tuning/compare.cpp tuning/crash_watch.cpp tuning/database.cpp tuning/encoding.cpp
    tuning/journal.cpp tuning/marks.cpp tuning/rig.cpp
    tuning/tuner.cpp tuning/turn.cpp tuning/tuning_queue.cpp tuning/tuning_store.cpp tuning/winners.cpp)
target_include_directories(yoke_core PRIVATE . ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(yoke_core PRIVATE fmt::fmt spdlog::spdlog PkgConfig::xxhash SQLite::SQLite3
                      nlohmann_json::nlohmann_json Threads::Threads ${CMAKE_DL_LIBS})
target_compile_options(yoke_core PRIVATE -fno-semantic-interposition)
yoke_embed(yoke_core copy/strided.kernel fft/mirror.kernel ../include/yoke/device/complex.h ../include/yoke/device/rank.h
           ../include/yoke/device/reduce.h ../include/yoke/device/transpose.h)
