# Builds against an installed Hone. Without CMake: cc multiply.c $(pkg-config --cflags --libs hone)
cmake_minimum_required(VERSION 3.16)
project(multiply C)

find_package(hone REQUIRED)
add_executable(multiply multiply.c)
target_link_libraries(multiply PRIVATE hone::hone)
