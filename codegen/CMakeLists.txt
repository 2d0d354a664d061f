hone_component(codegen SOURCES cpp_text.cpp hone_headers.cpp output.cpp standalone_header.cpp USES hone_database)
hone_embed(hone_codegen codegen/sources.hpp hone::codegen::sources ../core/device_name.hpp ../core/matching.hpp standalone_lookup.inc)
