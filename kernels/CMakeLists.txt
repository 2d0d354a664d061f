file(GLOB descriptions CONFIGURE_DEPENDS */*.cpp)
list(FILTER descriptions EXCLUDE REGEX "/spec/[^/]*$")
file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.cl)

hone_component(kernels SOURCES catalogue.cpp ${descriptions} USES hone_core)
hone_embed(hone_kernels kernels/sources.hpp hone::kernels::sources ${programs})

add_subdirectory(spec)
