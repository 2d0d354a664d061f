# What the libraries need in order to answer from a database folder. They add hone_plain_json; the tools have a faster
# parser in hone_database.
hone_component(lookup
  SOURCES bulk_json.cpp cost_model.cpp defaults.cpp embedded_tables.cpp folder_tables.cpp groups.cpp packing.cpp
          ranking.cpp results.cpp results_json.cpp rules.cpp runs.cpp selector.cpp folder_index.cpp spec_references.cpp
          spec_table.cpp store.cpp table_builder.cpp
  USES hone_spec)
add_library(hone_plain_json OBJECT bulk_json_plain.cpp)
target_link_libraries(hone_plain_json PRIVATE hone_core)
if(HONE_LIBRARY_ONLY)
  return()
endif()

add_library(hone_fast_json OBJECT bulk_json_fast.cpp)
target_link_libraries(hone_fast_json PRIVATE hone_core hone_rapidjson)
# In a unity build, CMake 3.28 gets the name of its object wrong below.
set_target_properties(hone_fast_json PROPERTIES UNITY_BUILD OFF)

hone_component(database
  SOURCES drift.cpp group_defaults.cpp plausibility.cpp results_text.cpp size_tree.cpp store_writing.cpp timings.cpp
          upkeep.cpp
          import/importer.cpp import/kernel_tuner.cpp import/ktt.cpp import/recognition.cpp
  USES hone_lookup hone_input)
hone_optional_source(hone_database pugixml::pugixml import/ktt_xml.cpp import/no_ktt_xml.cpp)
target_link_libraries(hone_database INTERFACE $<TARGET_OBJECTS:hone_fast_json>)
add_dependencies(hone_database hone_fast_json)

add_subdirectory(report)
