# Each layer uses only those above it.
yoke_add_layer(base FOLDERS base LIBRARIES spdlog::spdlog PkgConfig::xxhash Threads::Threads)
yoke_add_layer(layout FOLDERS layout USES base)
yoke_add_layer(search FOLDERS search USES base)

# backend/ is headers alone: the interface that the plugins implement.
yoke_add_layer(device FOLDERS runtime/device backend USES base LIBRARIES ${CMAKE_DL_LIBS})
yoke_add_layer(trace FOLDERS runtime/trace USES device LIBRARIES nlohmann_json::nlohmann_json)
yoke_add_layer(context FOLDERS runtime/context USES trace)
yoke_add_layer(memory FOLDERS runtime/memory USES context)
yoke_add_layer(program FOLDERS runtime/program USES memory)
yoke_add_layer(command FOLDERS runtime/command USES program layout)

yoke_add_layer(array FOLDERS array USES command)
yoke_add_layer(operation FOLDERS operation USES array)
yoke_add_layer(tuning FOLDERS tuning USES array search LIBRARIES SQLite::SQLite3 nlohmann_json::nlohmann_json)
# Problem files stand on the public API, as a user's own reader would.
yoke_add_layer(t1 FOLDERS t1 USES tuning HEADERS base t1 LIBRARIES nlohmann_json::nlohmann_json PkgConfig::xxhash)

target_compile_definitions(yoke_layer_device PRIVATE YOKE_STANDARD_BACKENDS="cuda","opencl")
file(GLOB device_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/yoke/device/*.h)
yoke_embed_list(yoke_layer_program device_headers ${device_headers})
yoke_embed(yoke_layer_program runtime/program/views.kernel)
yoke_embed(yoke_layer_array array/traversal/fold.kernel array/traversal/lines.kernel array/traversal/store.kernel
           array/traversal/walk.kernel)
