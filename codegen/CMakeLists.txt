hone_component(codegen SOURCES cpp_text.cpp hone_headers.cpp output.cpp standalone_header.cpp USES hone_database fmt::fmt)
hone_embed(hone_codegen codegen/sources.hpp hone::codegen::sources ../core/device_name.hpp standalone_lookup.inc)
