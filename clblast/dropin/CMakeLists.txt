add_library(hone_clblast_routines OBJECT c_functions.cpp caches.cpp checks.cpp templates.cpp)
# Only CLBlast's headers: Hone computes everything.
target_include_directories(hone_clblast_routines SYSTEM PUBLIC ${HONE_CLBLAST_INCLUDE_DIR})
target_link_libraries(hone_clblast_routines PUBLIC hone hone_runtime)
set_target_properties(hone_clblast_routines PROPERTIES CXX_VISIBILITY_PRESET default)
# With these, CLBlast's headers export their functions from a DLL.
target_compile_definitions(hone_clblast_routines PUBLIC $<$<BOOL:${WIN32}>:CLBLAST_DLL COMPILING_DLL>)

# This one takes CLBlast's place, and has a folder of its own so that only a program that asks for it finds it.
add_library(hone_as_clblast SHARED replacement.cpp)
target_link_libraries(hone_as_clblast PRIVATE hone_clblast_routines)
hone_shared_library(hone_as_clblast)
set(folder ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/hone/clblast)
set_target_properties(hone_as_clblast PROPERTIES OUTPUT_NAME clblast SOVERSION 1 INSTALL_RPATH "${HONE_ORIGIN}/../.."
  LIBRARY_OUTPUT_DIRECTORY ${folder} RUNTIME_OUTPUT_DIRECTORY ${folder} CXX_VISIBILITY_PRESET default)
if(WIN32)
  set_target_properties(hone_as_clblast PROPERTIES PREFIX "")
endif()

# This one goes in front of the real CLBlast, which takes LD_PRELOAD.
if(TARGET hone_peer_clblast AND LINUX AND NOT HONE_LOAD_OPENCL)
  add_library(hone_clblast SHARED real_clblast.cpp)
  add_library(hone::clblast ALIAS hone_clblast)
  target_link_libraries(hone_clblast PRIVATE hone_clblast_routines)
  hone_shared_library(hone_clblast)
  set_target_properties(hone_clblast PROPERTIES INSTALL_RPATH "$ORIGIN" EXPORT_NAME clblast CXX_VISIBILITY_PRESET default)
endif()
