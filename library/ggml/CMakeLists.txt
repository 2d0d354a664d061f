# HONE_GGML_SOURCE may be llama.cpp's or whisper.cpp's tree too.
find_path(ggml src/ggml-backend-impl.h PATHS ${HONE_GGML_SOURCE} PATH_SUFFIXES ggml NO_DEFAULT_PATH NO_CACHE NO_CMAKE_FIND_ROOT_PATH)
if(NOT ggml)
  message(FATAL_ERROR "HONE_GGML_SOURCE is ${HONE_GGML_SOURCE}, which has no ggml/src/ggml-backend-impl.h")
endif()
file(STRINGS ${ggml}/CMakeLists.txt version REGEX "^set\\(GGML_VERSION_(MAJOR|MINOR|PATCH) ")
list(TRANSFORM version REPLACE "[^0-9]" "")
list(JOIN version . version)

# ggml's own functions come from the program that loads it.
add_library(ggml-hone MODULE backend.cpp buffers.cpp device.cpp fusion.cpp graph.cpp operations.cpp product.cpp tensors.cpp)
target_include_directories(ggml-hone SYSTEM PRIVATE ${ggml}/include ${ggml}/src)
target_compile_definitions(ggml-hone PRIVATE HONE_GGML_VERSION="${version}")
# ggml's assertions name their file.
target_compile_options(ggml-hone PRIVATE -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
target_link_libraries(ggml-hone PRIVATE hone hone_runtime)
target_link_options(ggml-hone PRIVATE -Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(ggml-hone PROPERTIES INSTALL_RPATH ${HONE_ORIGIN})
install(TARGETS ggml-hone LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
