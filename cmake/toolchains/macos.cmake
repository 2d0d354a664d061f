# macOS on Apple silicon with Zig's clang, which brings libc++ and Darwin's headers.
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_PROCESSOR arm64)
set(CMAKE_C_COMPILER ${CMAKE_BINARY_DIR}/tools/cc)
set(CMAKE_CXX_COMPILER ${CMAKE_BINARY_DIR}/tools/c++)
set(CMAKE_AR ${CMAKE_BINARY_DIR}/tools/ar)
set(CMAKE_RANLIB ${CMAKE_BINARY_DIR}/tools/ranlib)
# CMake insists on one, though only installing would run it.
set(CMAKE_INSTALL_NAME_TOOL true)
include(${CMAKE_CURRENT_LIST_DIR}/root.cmake)
