// An application may call the library from its own destructors and from threads that outlive main(), so the library's
// static objects are never destroyed. The linker sends their registration here.

// NOLINTNEXTLINE(readability-identifier-naming): the linker chooses the name
extern "C" int __wrap___cxa_atexit(void (* /*destructor*/)(void*), void* /*object*/, void* /*library*/) { return 0; }
