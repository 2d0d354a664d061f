# What every target of the project is compiled with.
add_library(hone_settings INTERFACE)
target_compile_features(hone_settings INTERFACE cxx_std_20)
target_include_directories(hone_settings INTERFACE ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/generated)
target_compile_definitions(hone_settings INTERFACE HONE_VERSION="${PROJECT_VERSION}")
# GCC 12 reports -Wrestrict inside std::string's own operators.
target_compile_options(hone_settings INTERFACE
  -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
  $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict> $<$<BOOL:${HONE_WARNINGS_AS_ERRORS}>:-Werror>)

# hone_component(NAME SOURCES ... USES ...) makes the static library hone_NAME.
function(hone_component name)
  cmake_parse_arguments(COMPONENT "" "" "SOURCES;USES" ${ARGN})
  add_library(hone_${name} STATIC ${COMPONENT_SOURCES})
  target_link_libraries(hone_${name} PUBLIC hone_settings ${COMPONENT_USES})
endfunction()

# hone_embed(TARGET HEADER NAMESPACE FILES...) makes each file a constant in a generated header: a Source for
# OpenCL C, and otherwise a string_view.
# gemm/tiled.cl becomes gemm_tiled.
function(hone_embed target header namespace)
  set(output ${PROJECT_BINARY_DIR}/generated/${header})
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${output} -DNAMESPACE=${namespace} "-DFILES=${ARGN}"
            -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    DEPENDS ${ARGN} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    COMMENT "Embedding ${header}"
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
endfunction()

# hone_shared_library(TARGET) exports what exports.map lists, and keeps the library alive until the process is gone:
# drivers call back into it when a buffer is released, and applications call it from their own destructors.
function(hone_shared_library target)
  target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/blas/no_exit_handlers.cpp)
  target_link_options(${target} PRIVATE -Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map -Wl,-z,nodelete
                                        -Wl,--no-undefined -Wl,--wrap=__cxa_atexit)
  set_source_files_properties(${PROJECT_SOURCE_DIR}/blas/no_exit_handlers.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
