# Debian's package file names /usr/include outright, which a cross build cannot use.
find_path(HONE_DOCTEST_INCLUDE_DIR doctest/doctest.h REQUIRED)
add_library(hone_doctest INTERFACE)
target_include_directories(hone_doctest SYSTEM INTERFACE ${HONE_DOCTEST_INCLUDE_DIR})

add_subdirectory(platforms)
# The other tests rest on Linux's shell and LD_PRELOAD.
if(CMAKE_CROSSCOMPILING OR NOT LINUX)
  return()
endif()

if(NOT HONE_OPENBLAS_FOUND OR NOT HONE_FFTW_FOUND)
  message(FATAL_ERROR "The tests need OpenBLAS and FFTW as references. "
                      "Install libopenblas-dev and libfftw3-dev, or pass -DHONE_BUILD_TESTS=OFF")
endif()

add_library(hone_test_settings INTERFACE)
target_compile_definitions(hone_test_settings INTERFACE HONE_SOURCE_DIR="${PROJECT_SOURCE_DIR}" HONE_BINARY_DIR="${PROJECT_BINARY_DIR}"
  HONE_DATABASE_DIR="${HONE_DATABASE_DIR}")
# Tests are many and run briefly, so they are compiled for a quick build.
target_compile_options(hone_test_settings INTERFACE -O0)

add_library(faulty_driver MODULE support/faulty_driver.cpp support/virtual_clock.cpp)
target_link_libraries(faulty_driver PRIVATE hone_platform hone_opencl hone_test_settings ${CMAKE_DL_LIBS})

add_library(mock_cuda MODULE support/mock_cuda.cpp)
target_link_libraries(mock_cuda PRIVATE hone_platform hone_test_settings ${CMAKE_DL_LIBS})

add_executable(hone-test-client support/client.cpp)
target_link_libraries(hone-test-client PRIVATE hone hone_runtime hone_test_settings)

add_executable(hone-test-late-client support/late_client.cpp)
target_link_libraries(hone-test-late-client PRIVATE hone hone_runtime hone_test_settings)

add_executable(hone-test-blas-client support/blas_client.cpp)
target_link_libraries(hone-test-blas-client PRIVATE hone_peer_openblas hone_settings)

add_executable(hone-test-tuning-client support/tuning_client.cpp)
target_link_libraries(hone-test-tuning-client PRIVATE hone hone_runtime hone_test_settings)
add_dependencies(hone-test-tuning-client hone_worker)
if(TARGET hone_peer_clblast)
  add_executable(hone-test-clblast-client support/clblast_client.cpp)
  target_link_libraries(hone-test-clblast-client PRIVATE hone_peer_clblast hone_runtime hone_test_settings)
endif()

add_executable(hone-test-programs compilers/programs.cpp support/devices.cpp)
target_link_libraries(hone-test-programs PRIVATE hone_engine hone_command_line hone_test_settings)

# scripts/ggml builds and runs this, with the libraries of its llama.cpp.
if(HONE_GGML_LIBRARIES)
  add_executable(hone-test-ggml ggml/layer.cpp)
  target_include_directories(hone-test-ggml SYSTEM PRIVATE ${HONE_GGML_SOURCE}/ggml/include)
  target_link_libraries(hone-test-ggml PRIVATE hone_core hone_doctest hone_test_settings
    ${HONE_GGML_LIBRARIES}/libggml.so ${HONE_GGML_LIBRARIES}/libggml-base.so)
endif()

# scripts/fuzz builds the program; its sources get the project's checks with any compiler.
set(fuzzed fuzz/entry.cpp fuzz/readers.cpp support/devices.cpp)
add_library(hone_fuzzed STATIC ${fuzzed})
target_link_libraries(hone_fuzzed PUBLIC hone_command_line hone_report PRIVATE hone_test_settings)
if(CMAKE_CXX_FLAGS MATCHES "fuzzer")
  add_executable(hone-fuzz ${fuzzed})
  target_link_libraries(hone-fuzz PRIVATE hone_command_line hone_report -fsanitize=fuzzer)
  target_compile_definitions(hone-fuzz PRIVATE HONE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
endif()

file(GLOB tests CONFIGURE_DEPENDS */*_test.cpp)
add_executable(hone-tests support/main.cpp support/support.cpp support/samples.cpp ${tests})
target_link_libraries(hone-tests PRIVATE hone_fuzzed hone_offloading hone hone_peer_openblas PkgConfig::HONE_FFTW
  hone_test_settings hone_doctest pugixml::pugixml)
hone_embed(hone-tests tests/sources.hpp hone::test::sources kernels/emulated_nvidia.cl kernels/emulated_instructions.cl
           kernels/plain_view.cl)

# One ctest entry for each file.
foreach(file IN LISTS tests)
  file(RELATIVE_PATH name ${CMAKE_CURRENT_SOURCE_DIR} ${file})
  string(REPLACE "_test.cpp" "" short ${name})
  add_test(NAME ${short} COMMAND hone-tests --source-file=*tests/${name})
  set_tests_properties(${short} PROPERTIES TIMEOUT 600)
endforeach()

# These are about the host's side of many different programs, which PoCL then compiles in half the time.
set(unoptimized POCL_EXTRA_BUILD_FLAGS=-cl-opt-disable)
set_tests_properties(spec/exactness spec/lookup spec/trust tuner/faults tuner/start_up PROPERTIES ENVIRONMENT ${unoptimized})
# These also run the form of a kernel that was compiled for the disk cache, instead of a second one for each launch size.
set_tests_properties(blas/bands blas/descriptions blas/fft blas/gemm blas/refusals blas/routines blas/rules blas/tensors blas/vectors blas/windows
  cli/commands cli/program dropin/preload host/pieces host/preloaded spec/tuning tuner/runs tuner/surroundings
  PROPERTIES ENVIRONMENT "${unoptimized};POCL_WORK_GROUP_SPECIALIZATION=0")

# The long ones start first.
set_tests_properties(kernels/gemm blas/routines kernels/streaming kernels/transformer spec/trust cli/commands tuner/runs
  PROPERTIES COST 100)

find_program(HONE_OCLGRIND oclgrind)
if(HONE_OCLGRIND)
  add_test(NAME kernels/oclgrind
    COMMAND ${HONE_OCLGRIND} --data-races --local-mem-size 1048576 $<TARGET_FILE:hone-tests> "--test-suite=portable kernels")
  # Oclgrind reports on standard error and leaves the exit status alone.
  set_tests_properties(kernels/oclgrind PROPERTIES TIMEOUT 900 COST 300 FAIL_REGULAR_EXPRESSION "Kernel: ;divergence;FATAL")
endif()

if(HONE_BUILD_PYTHON)
  add_test(NAME python COMMAND ${Python_EXECUTABLE} -B -m pytest --quiet WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set(caches HONE_CACHE=${CMAKE_CURRENT_BINARY_DIR}/cache/hone POCL_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache/pocl)
  set_tests_properties(python PROPERTIES TIMEOUT 600 COST 100
    ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;HONE_DATABASE=;XDG_DATA_HOME=${CMAKE_CURRENT_BINARY_DIR}/no-data;${caches};${unoptimized};POCL_WORK_GROUP_SPECIALIZATION=0")
endif()
