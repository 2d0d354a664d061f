hone_component(runtime
  SOURCES devices.cpp launcher.cpp opencl.cpp probing.cpp programs.cpp rehearsal.cpp
  USES hone_platform hone_opencl)
