find_package(doctest REQUIRED)

file(GLOB tests CONFIGURE_DEPENDS */*_test.cpp)
add_executable(hone-tests support/main.cpp support/support.cpp ${tests})
target_link_libraries(hone-tests PRIVATE hone_tuner hone_engine hone_codegen hone_report hone hone_peer_openblas doctest::doctest)
target_compile_definitions(hone-tests PRIVATE HONE_SOURCE_DIR="${PROJECT_SOURCE_DIR}" HONE_BINARY_DIR="${PROJECT_BINARY_DIR}")
# Tests are many and run briefly, so they are compiled for a quick build.
target_compile_options(hone-tests PRIVATE -O0)
hone_embed(hone-tests tests/sources.hpp hone::test::sources kernels/emulated_nvidia.cl)
