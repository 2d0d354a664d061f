# 64-bit Windows with MinGW, whose POSIX threads std::thread needs.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)
set(ZLIB_USE_STATIC_LIBS ON)
# MinGW links to a DLL itself, and Wine's has the name and the functions of Windows's.
file(GLOB opencl /usr/lib/*/wine/x86_64-windows/opencl.dll)
set(OpenCL_LIBRARY ${opencl} CACHE FILEPATH "")
include(${CMAKE_CURRENT_LIST_DIR}/root.cmake)
list(APPEND CMAKE_FIND_ROOT_PATH /usr/x86_64-w64-mingw32)
