# What the build itself needs.
hone_component(table_code SOURCES cpp_text.cpp embedded_header.cpp output.cpp USES hone_lookup)
if(HONE_LIBRARY_ONLY)
  return()
endif()

hone_component(codegen
  SOURCES expression_code.cpp hone_headers.cpp spec_header.cpp standalone_header.cpp t4.cpp
  USES hone_table_code hone_database hone_spec)
hone_embed(hone_codegen codegen/sources.hpp hone::codegen::sources
  ../blas/include/hone/tuned.h ../core/device_name.h ../core/device_name.hpp ../core/matching.hpp spec_lookup.h
  standalone_lookup.inc)
