hone_component(codegen
  SOURCES cpp_text.cpp embedded_header.cpp expression_code.cpp hone_headers.cpp output.cpp spec_header.cpp
          standalone_header.cpp t4.cpp
  USES hone_database hone_spec)
hone_embed(hone_codegen codegen/sources.hpp hone::codegen::sources
  ../blas/include/hone/tuned.h ../core/device_name.h ../core/device_name.hpp ../core/matching.hpp spec_lookup.h
  standalone_lookup.inc)
