# What the build itself needs.
hone_component(table_code SOURCES cpp_text.cpp output.cpp table_headers.cpp USES hone_lookup)
if(NOT HONE_GENERATOR AND NOT CMAKE_CROSSCOMPILING)
  hone_program(hone-generate generate_main.cpp)
  target_link_libraries(hone-generate PRIVATE hone_table_code hone_kernels)
endif()
if(HONE_LIBRARY_ONLY)
  return()
endif()

hone_component(codegen
  SOURCES expression_code.cpp spec_header.cpp standalone_header.cpp t4.cpp
  USES hone_table_code hone_database hone_spec)
hone_embed(hone_codegen codegen/sources.hpp hone::codegen::sources
  tuned.h ../core/device_name.h ../core/device_name.hpp ../core/matching.hpp ../database/rule.h spec_lookup.h
  spec_opencl_device.h standalone_lookup.inc)
