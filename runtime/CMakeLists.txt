hone_component(runtime
  SOURCES opencl/arguments.cpp opencl/devices.cpp opencl/launcher.cpp opencl/opencl.cpp opencl/probing.cpp
          opencl/programs.cpp opencl/rehearsal.cpp
  USES hone_platform hone_opencl)
if(HONE_LOAD_OPENCL)
  target_sources(hone_runtime PRIVATE opencl/loaded_opencl.cpp)
  target_compile_definitions(hone_runtime PUBLIC HONE_LOAD_OPENCL)
endif()

# For users' kernels. It needs nothing of CUDA to build.
hone_component(cuda SOURCES cuda/compiler.cpp cuda/driver.cpp USES hone_platform)
