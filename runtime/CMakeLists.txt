hone_component(runtime
  SOURCES devices.cpp disk_cache.cpp launcher.cpp opencl.cpp probing.cpp programs.cpp rehearsal.cpp
  USES hone_platform hone_opencl)
