add_subdirectory(workload)

hone_component(search
  SOURCES search/gaussian_process.cpp search/guided.cpp search/sampler.cpp search/strategy.cpp
  USES hone_core)
target_link_libraries(hone_search PRIVATE Eigen3::Eigen)
# GCC 12 for Arm sees one inside Eigen's resize().
target_compile_options(hone_search PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-use-after-free>)

hone_component(measure
  SOURCES measure/reference_check.cpp measure/speeds.cpp measure/timing.cpp measure/workbench.cpp
  USES hone_kernels hone_runtime)

hone_component(tuner
  SOURCES admission.cpp builds.cpp confirmation.cpp exploration.cpp favourites.cpp gain.cpp journal.cpp lab.cpp logbook.cpp
          opencl_backend.cpp own_target.cpp plan.cpp plan_text.cpp selection.cpp tuning.cpp verification.cpp warming.cpp
          work_folder.cpp workers/builders.cpp workers/process.cpp workers/protocol.cpp workers/worker.cpp
  USES hone_search hone_measure hone_storing hone_problems)

# The readers that only the commands need. hone-worker does without their libraries.
hone_component(tuner_files SOURCES plan_reading.cpp search/replay.cpp USES hone_tuner hone_workload)

hone_component(spec_tuning
  SOURCES spec/backend.cpp spec/comparison.cpp spec/cuda_api.cpp spec/guarded_buffer.cpp spec/opencl_api.cpp
          spec/other_sizes.cpp spec/runner_backend.cpp spec/signature.cpp spec/size_checks.cpp spec/target.cpp
          spec/user_programs.cpp
  USES hone_tuner hone_cuda)
