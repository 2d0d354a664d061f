add_executable(hone_cli
  bench.cpp bench_output.cpp command.cpp db.cpp devices.cpp emit.cpp lookup.cpp main.cpp merge.cpp plan.cpp problems.cpp
  replay.cpp report.cpp shared_options.cpp tables.cpp tune.cpp tune_display.cpp verify.cpp)
target_link_libraries(hone_cli PRIVATE hone_tuner hone_engine hone_codegen hone_report CLI11::CLI11)
set_target_properties(hone_cli PROPERTIES OUTPUT_NAME hone)
