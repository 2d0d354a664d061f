# What every target of the project is compiled with.
add_library(hone_settings INTERFACE)
target_compile_features(hone_settings INTERFACE cxx_std_20)
target_include_directories(hone_settings INTERFACE ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/generated)
target_compile_definitions(hone_settings INTERFACE HONE_VERSION="${PROJECT_VERSION}")
# GCC 12 reports -Wrestrict inside std::string's own operators.
target_compile_options(hone_settings INTERFACE
  -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
  $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict> $<$<BOOL:${HONE_WARNINGS_AS_ERRORS}>:-Werror>)

# hone_room(NAME SOURCES ... USES ...) makes the static library hone_NAME.
function(hone_room name)
  cmake_parse_arguments(ROOM "" "" "SOURCES;USES" ${ARGN})
  add_library(hone_${name} STATIC ${ROOM_SOURCES})
  target_link_libraries(hone_${name} PUBLIC hone_settings ${ROOM_USES})
endfunction()

# hone_embed(TARGET HEADER NAMESPACE FILES...) makes each file a string_view in a generated header.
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
