hone_component(clblast_tables SOURCES families.cpp USES hone_lookup)

hone_component(clblast_files
  SOURCES header_layout.cpp library.cpp emit/headers.cpp emit/json.cpp emit/rows.cpp import/header.cpp
          import/tuner_json.cpp
  USES hone_clblast_tables hone_codegen)

hone_component(clblast_tuning
  SOURCES tuning/planning.cpp tuning/routines.cpp tuning/spaces.cpp tuning/target.cpp
  USES hone_clblast_tables hone_tuner hone_kernels)

if(TARGET hone_peer_clblast)
  target_sources(hone_clblast_tuning PRIVATE tuning/backend.cpp tuning/baseline.cpp tuning/calls.cpp)
  target_link_libraries(hone_clblast_tuning PUBLIC hone_peer_clblast)
endif()
if(HONE_WITH_CLBLAST AND HONE_CLBLAST_INCLUDE_DIR)
  add_subdirectory(dropin)
endif()
