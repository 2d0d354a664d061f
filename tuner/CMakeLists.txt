hone_room(search
  SOURCES search/gaussian_process.cpp search/guided.cpp search/replay.cpp search/sampler.cpp search/strategy.cpp
  USES hone_input)
target_link_libraries(hone_search PRIVATE Eigen3::Eigen)

hone_room(measure SOURCES measure/reference_check.cpp measure/timing.cpp measure/workbench.cpp USES hone_runtime)

hone_room(tuner
  SOURCES confirmation.cpp exploration.cpp journal.cpp lab.cpp plan.cpp plan_json.cpp tuning.cpp verification.cpp
          clblast/families.cpp clblast/planning.cpp clblast/routines.cpp
          workers/builders.cpp workers/process.cpp workers/protocol.cpp workers/worker.cpp
  USES hone_search hone_measure hone_kernels hone_database hone_workload)
if(TARGET hone_peer_clblast)
  target_sources(hone_tuner PRIVATE clblast/backend.cpp clblast/calls.cpp)
  target_link_libraries(hone_tuner PUBLIC hone_peer_clblast)
endif()
