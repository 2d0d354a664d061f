hone_room(codegen
  SOURCES clblast_headers.cpp clblast_json.cpp clblast_rows.cpp cpp_text.cpp hone_headers.cpp standalone_header.cpp
  USES hone_database fmt::fmt)
hone_embed(hone_codegen codegen/sources.hpp hone::codegen::sources ../core/device_name.hpp standalone_lookup.inc)

# `hone emit` without OpenCL, for the build to run.
add_executable(hone-generate generate_main.cpp)
target_link_libraries(hone-generate PRIVATE hone_codegen hone_kernels)
