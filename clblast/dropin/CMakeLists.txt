add_library(hone_clblast SHARED c_functions.cpp caches.cpp checks.cpp parameters.cpp routines.cpp)
add_library(hone::clblast ALIAS hone_clblast)
# Only CLBlast's headers: the library itself is opened if there are parameters to give it.
target_include_directories(hone_clblast SYSTEM PRIVATE ${HONE_CLBLAST_INCLUDE_DIR})
target_link_libraries(hone_clblast PRIVATE hone hone_clblast_tables hone_plain_json hone_runtime)
hone_shared_library(hone_clblast)
set_target_properties(hone_clblast PROPERTIES CXX_VISIBILITY_PRESET default INSTALL_RPATH "$ORIGIN" EXPORT_NAME clblast)
set_source_files_properties(parameters.cpp PROPERTIES OBJECT_DEPENDS ${PROJECT_BINARY_DIR}/generated/tables/stamp)
add_dependencies(hone_clblast hone_engine)
