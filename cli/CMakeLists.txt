# What hone shares with the benchmarks.
hone_component(command_line
  SOURCES command.cpp problem_options.cpp shared_options.cpp spec_options.cpp tables.cpp targets.cpp
  USES hone_clblast_files hone_clblast_tuning hone_crossovers hone_recorded_calls hone_tuner_files)
target_link_libraries(hone_command_line PRIVATE CLI11::CLI11)

hone_program(hone_cli
  bench.cpp bench_library.cpp bench_output.cpp bench_spec.cpp db.cpp db_edit.cpp devices.cpp emit.cpp importing.cpp lookup.cpp
  lookup_default.cpp main.cpp merge.cpp pack.cpp plan.cpp problems.cpp replay.cpp report.cpp review.cpp tune.cpp
  tune_blas.cpp tune_display.cpp tune_program.cpp tune_summary.cpp verify.cpp warm.cpp)
target_link_libraries(hone_cli PRIVATE hone_command_line hone_codegen hone_report)
file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
target_compile_definitions(hone_cli PRIVATE HONE_INSTALLED_LIBRARIES="${to_libraries}")
set_target_properties(hone_cli PROPERTIES OUTPUT_NAME hone EXPORT_NAME cli)
add_executable(hone::cli ALIAS hone_cli)
