#include "support/driver_scenarios.hpp"

#include "support/system.hpp"

#include <yoke/yoke.hpp>

#include <dlfcn.h>
#include <sched.h>

#include <algorithm>
#include <future>
#include <iostream>
#include <thread>

namespace {

std::ptrdiff_t count_entries(const char* folder) {
    return std::distance(test::fs::directory_iterator{folder}, {});
}

int count_staging_threads() {
    const yoke::Context context{yoke::default_device()};
    const yoke::CommandQueue queue{context};
    const auto is_staging = [](const test::fs::path& thread) {
        return test::read_file(thread / "comm") == "yoke-staging\n";
    };
    for (const std::size_t count : {1000U, 4'000'000U}) {
        yoke::DeviceArray<int>{context, {count}}.set(queue, std::vector<int>(count));
        std::cout << std::count_if(test::fs::directory_iterator{"/proc/self/task"}, {}, is_staging)
                  << (count == 1000 ? ' ' : '\n');
    }
    return 0;
}

int map_memory() {
    dlopen(test::built("doubles/fake-vulkan.so").c_str(), RTLD_NOW);
    const yoke::Context context{yoke::default_device()};
    const std::ptrdiff_t before = count_entries("/proc/self/fd");
    try {
        yoke::MappedArray<int>{context, {4}}.host()(3) = 1;
        context.trim();
    } catch (const yoke::Error& error) {
        std::cout << error.what() << '\n';
    }
    std::cout << count_entries("/proc/self/fd") - before << " more descriptors\n";
    return 0;
}

int allocate_shared() {
    static_cast<void>(yoke::Buffer{yoke::Context{yoke::default_device()}, 1 << 20, yoke::Memory::shared});
    return 0;
}

int refused_import() {
    dlopen(test::built("doubles/refusing-opencl.so").c_str(), RTLD_NOW | RTLD_GLOBAL);
    const yoke::Context context{yoke::default_device()};
    std::ptrdiff_t before = 0;
    for (int attempt = 0; attempt < 10; ++attempt) {
        // The first attempt starts Vulkan, which has descriptors of its own.
        if (attempt == 1) before = count_entries("/proc/self/fd");
        try {
            yoke::MappedArray<int>{context, {4}};
        } catch (const yoke::Error& error) {
            std::cout << error.what() << '\n';
        }
    }
    std::cout << count_entries("/proc/self/fd") - before << " more descriptors\n";
    return 0;
}

int wait_behind_failed_event() {
    const yoke::Context context{yoke::default_device()};
    const yoke::CommandQueue queue{context};
    const yoke::DeviceArray<int> array{context, {16}};
    void* const loader = dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_NOLOAD);
    const auto create = reinterpret_cast<void* (*)(void*, int*)>(dlsym(loader, "clCreateUserEvent"));
    const auto set_status = reinterpret_cast<int (*)(void*, int)>(dlsym(loader, "clSetUserEventStatus"));
    void* const event = create(yoke::native_handle(context), nullptr);
    // PoCL 3.1 aborts if an event fails while commands are waiting for it.
    set_status(event, -1);
    try {
        queue.wait_for(yoke::adopt_event(context, event));
        array.zero(queue);
        queue.marker().wait();
        std::cout << "done\n";
    } catch (const yoke::DeviceLost&) {
        std::cout << "lost\n";
    }
    return 0;
}

int usable_cores() {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 0;
}

int call_back_from_pinned_thread() {
    const yoke::CommandQueue queue{yoke::Context{yoke::default_device()}};
    const yoke::Event event = queue.marker();
    event.wait();
    std::promise<int> cores_of_callback;
    std::thread{[&] {
        cpu_set_t one;
        CPU_ZERO(&one);
        CPU_SET(static_cast<std::size_t>(sched_getcpu()), &one);
        sched_setaffinity(0, sizeof one, &one);
        event.on_complete([&](const std::exception_ptr&) { cores_of_callback.set_value(usable_cores()); });
    }}.join();
    return cores_of_callback.get_future().get() == usable_cores() ? 0 : 1;
}

}  // namespace

test::Scenarios test::driver_scenarios() {
    return {{"count-staging-threads", count_staging_threads},
            {"map-memory", map_memory},
            {"allocate-shared", allocate_shared},
            {"refused-import", refused_import},
            {"wait-behind-failed-event", wait_behind_failed_event},
            {"call-back-from-pinned-thread", call_back_from_pinned_thread}};
}
