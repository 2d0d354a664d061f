hone_component(runtime
  SOURCES devices.cpp launcher.cpp opencl.cpp probing.cpp programs.cpp rehearsal.cpp
  USES hone_platform hone_opencl)
if(HONE_LOAD_OPENCL)
  target_sources(hone_runtime PRIVATE loaded_opencl.cpp)
  target_compile_definitions(hone_runtime PUBLIC HONE_LOAD_OPENCL)
endif()
