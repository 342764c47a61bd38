// Opens that module as Python would, so that none of Yoke's symbols are global.
#include <dlfcn.h>

int main(int argc, char** argv) {
    void* const module = argc == 2 ? dlopen(argv[1], RTLD_NOW | RTLD_LOCAL) : nullptr;
    if (module == nullptr) return 1;
    reinterpret_cast<void (*)()>(dlsym(module, "list_devices"))();
}
