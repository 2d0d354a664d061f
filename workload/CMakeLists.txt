hone_room(workload
  SOURCES bench_lines.cpp clusters.cpp generators.cpp reader.cpp record.cpp size_lists.cpp table_reader.cpp transforms.cpp workload.cpp
  USES hone_input)
hone_embed(hone_workload workload/sources.hpp hone::workload::sources suites.json)
