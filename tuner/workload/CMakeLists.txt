hone_component(problems SOURCES clusters.cpp workload.cpp USES hone_core)
hone_component(workload
  SOURCES findings.cpp function_name.cpp generators.cpp input_format.cpp reader.cpp record.cpp spellings.cpp
          formats/blas_bench.cpp formats/blaslt_trace.cpp formats/call_lines.cpp formats/command_table.cpp
          formats/log.cpp formats/miopen_driver.cpp formats/rocblas_profile.cpp
          formats/rocfft_bench.cpp formats/rocfft_list.cpp formats/shell_script.cpp formats/table.cpp formats/tensile.cpp
          formats/tunable_op.cpp
  USES hone_problems hone_input)
hone_embed(hone_workload tuner/workload/sources.hpp hone::workload::sources suites.json)
