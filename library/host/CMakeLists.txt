# What libhone_blas shares with the tuner, which measures its crossovers.
hone_component(offloading
  SOURCES crossover.cpp host_blas.cpp host_call.cpp interface.cpp offloader.cpp pieces.cpp staging.cpp
  USES hone_engine)

# It has an engine of its own, so that one file is all there is to preload.
add_library(hone_blas SHARED accelerator.cpp dispatch.cpp entry_points.cpp)
add_library(hone::blas ALIAS hone_blas)
target_link_libraries(hone_blas PRIVATE hone_process hone_offloading)
set_source_files_properties(entry_points.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_target_properties(hone_blas PROPERTIES EXPORT_NAME blas)
hone_shared_library(hone_blas)
