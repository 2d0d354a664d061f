# Builds against an installed Hone, or with -DHONE_GIT_URL=URL fetches and builds one.
# Without CMake: cc multiply.c $(pkg-config --cflags --libs hone)
cmake_minimum_required(VERSION 3.16)
project(multiply C)

if(HONE_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(hone GIT_REPOSITORY ${HONE_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(hone)
else()
  find_package(hone REQUIRED)
endif()

add_executable(multiply multiply.c)
target_link_libraries(multiply PRIVATE hone::hone)

# `cmake --build . --target tune` leaves results for this machine's device in results/.
add_custom_target(tune COMMAND hone::cli tune --out results USES_TERMINAL)
