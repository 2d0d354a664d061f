# What every target of the project is compiled with.
add_library(hone_settings INTERFACE)
target_compile_features(hone_settings INTERFACE cxx_std_20)
target_include_directories(hone_settings INTERFACE ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/generated)
target_compile_definitions(hone_settings INTERFACE HONE_VERSION="${PROJECT_VERSION}")
if(MSVC)
  target_compile_options(hone_settings INTERFACE /W3 /utf-8 /bigobj /permissive- /Zc:preprocessor /Zc:__cplusplus)
else()
  # GCC 12 reports -Wrestrict inside std::string's own operators.
  target_compile_options(hone_settings INTERFACE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict -Wno-psabi> $<$<BOOL:${HONE_WARNINGS_AS_ERRORS}>:-Werror>)
endif()
if(WIN32)
  target_compile_definitions(hone_settings INTERFACE NOMINMAX WIN32_LEAN_AND_MEAN _CRT_SECURE_NO_WARNINGS _WIN32_WINNT=0x0A00)
endif()
if(MINGW)
  # Programs and DLLs then need none of the compiler's own DLLs.
  target_link_options(hone_settings INTERFACE -static)
  enable_language(RC)
elseif(APPLE)
  # As posix/no_exit_handlers.cpp does on Linux.
  target_compile_options(hone_settings INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-fno-c++-static-destructors>)
endif()

# How a library's search path names the library's own folder.
set(HONE_ORIGIN $<IF:$<BOOL:${APPLE}>,@loader_path,$ORIGIN>)

# hone_component(NAME SOURCES ... USES ...) makes the static library hone_NAME.
function(hone_component name)
  cmake_parse_arguments(COMPONENT "" "" "SOURCES;USES" ${ARGN})
  add_library(hone_${name} STATIC ${COMPONENT_SOURCES})
  target_link_libraries(hone_${name} PUBLIC hone_settings ${COMPONENT_USES})
endfunction()

# hone_optional_source(TARGET LIBRARY WITH WITHOUT) adds one source or the other, as the library was found or not.
function(hone_optional_source target library with without)
  if(TARGET ${library})
    target_sources(${target} PRIVATE ${with})
    target_link_libraries(${target} PRIVATE ${library})
  else()
    target_sources(${target} PRIVATE ${without})
  endif()
endfunction()

# hone_program(TARGET SOURCES...) makes an executable whose text is UTF-8 on Windows too.
function(hone_program target)
  add_executable(${target} ${ARGN})
  if(WIN32)
    target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/core/platform/windows/program.$<IF:$<BOOL:${MINGW}>,rc,manifest>)
  endif()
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
  if(WIN32)
    set(source ${PROJECT_SOURCE_DIR}/core/platform/windows/stay_loaded.cpp)
  elseif(NOT APPLE)
    set(source ${PROJECT_SOURCE_DIR}/core/platform/posix/no_exit_handlers.cpp)
    target_link_options(${target} PRIVATE -Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map -Wl,-z,nodelete
                                          -Wl,--no-undefined -Wl,--wrap=__cxa_atexit)
  endif()
  target_sources(${target} PRIVATE ${source})
  set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
