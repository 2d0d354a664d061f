add_executable(hone-example workload/layers.cpp)
target_link_libraries(hone-example PRIVATE hone::hone hone_opencl hone_settings)

hone_program(hone-example-first-start first_start/main.c)
target_link_libraries(hone-example-first-start PRIVATE hone::hone hone_opencl hone_settings)
add_dependencies(hone-example-first-start hone_worker)

# The other examples are projects of their own, which the tests build. These targets give them the project's checks.
add_executable(hone-example-consumer consumer/multiply.c)
target_link_libraries(hone-example-consumer PRIVATE hone::hone hone_settings)
add_executable(hone-example-measure foreign/measure.cpp)
target_link_libraries(hone-example-measure PRIVATE hone_settings)
find_package(Vulkan QUIET)
if(Vulkan_FOUND AND UNIX)
  add_executable(hone-example-vulkan-bench vulkan/bench.c)
  target_link_libraries(hone-example-vulkan-bench PRIVATE Vulkan::Vulkan m hone_settings)
endif()
