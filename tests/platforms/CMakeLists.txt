# These tests run on every platform, also under an emulator.
hone_program(hone-test-platform library.cpp)
target_link_libraries(hone-test-platform PRIVATE hone hone_runtime hone_doctest)
if(TARGET hone_as_clblast)
  target_sources(hone-test-platform PRIVATE clblast.cpp)
  target_include_directories(hone-test-platform SYSTEM PRIVATE ${HONE_CLBLAST_INCLUDE_DIR})
  target_compile_definitions(hone-test-platform PRIVATE HONE_AS_CLBLAST="$<TARGET_FILE:hone_as_clblast>")
  add_dependencies(hone-test-platform hone_as_clblast)
endif()
add_test(NAME platforms/library COMMAND hone-test-platform)

hone_program(hone-test-first-start ${PROJECT_SOURCE_DIR}/examples/first_start/main.c)
target_link_libraries(hone-test-first-start PRIVATE hone hone_opencl)
add_dependencies(hone-test-first-start hone_worker)

if(CMAKE_CROSSCOMPILING AND LINUX)
  add_library(emulated_workers MODULE emulated_workers.cpp)
  target_link_libraries(emulated_workers PRIVATE hone_platform)
endif()
find_package(Python3 COMPONENTS Interpreter)
if(Python3_FOUND)
  add_test(NAME platforms/commands
    COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/commands.py ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:hone_cli>)
  set_tests_properties(platforms/commands PROPERTIES COST 100)
endif()
get_property(tests DIRECTORY PROPERTY TESTS)
set_tests_properties(${tests} PROPERTIES TIMEOUT 1200
  ENVIRONMENT "XDG_DATA_HOME=${CMAKE_CURRENT_BINARY_DIR}/no-data;POCL_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/pocl;POCL_EXTRA_BUILD_FLAGS=-cl-opt-disable;POCL_WORK_GROUP_SPECIALIZATION=0")
