# What hone tune and hone-worker share.
hone_component(recorded_calls SOURCES recorded_calls.cpp USES hone_engine hone_spec_tuning)

hone_component(crossovers USES hone_spec_tuning hone_engine)
hone_optional_source(hone_crossovers hone_offloading "blas_target.cpp;crossovers.cpp" no_crossovers.cpp)

hone_program(hone_worker worker_main.cpp)
target_link_libraries(hone_worker PRIVATE hone_recorded_calls)
set_target_properties(hone_worker PROPERTIES OUTPUT_NAME hone-worker EXPORT_NAME worker)
add_executable(hone::worker ALIAS hone_worker)
if(NOT WIN32)
  set_target_properties(hone_worker PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/hone)
endif()
