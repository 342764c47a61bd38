// A module that uses Yoke, as an extension of an interpreter does.
#include <yoke/yoke.hpp>

#include <iostream>

extern "C" YOKE_API void list_devices() {
    for (const yoke::Device& device : yoke::devices()) std::cout << device.info().platform << '\n';
}
