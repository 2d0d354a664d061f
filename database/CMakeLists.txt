# What the libraries need in order to answer from a database folder.
hone_component(lookup
  SOURCES bulk_json.cpp cost_model.cpp defaults.cpp embedded_tables.cpp folder_tables.cpp groups.cpp packing.cpp
          ranking.cpp results.cpp results_json.cpp rules.cpp runs.cpp selector.cpp folder_index.cpp spec_references.cpp
          spec_table.cpp store.cpp table_builder.cpp user_database.cpp
  USES hone_spec)
target_link_libraries(hone_lookup PRIVATE hone_rapidjson)
if(HONE_LIBRARY_ONLY)
  return()
endif()

# What the tuner needs besides, with no library to link.
hone_component(storing SOURCES drift.cpp group_defaults.cpp results_text.cpp store_writing.cpp USES hone_lookup)

hone_component(database
  SOURCES plausibility.cpp size_tree.cpp timings.cpp upkeep.cpp
          import/importer.cpp import/kernel_tuner.cpp import/ktt.cpp import/recognition.cpp
  USES hone_storing hone_input)
hone_optional_source(hone_database pugixml::pugixml import/ktt_xml.cpp import/no_ktt_xml.cpp)

add_subdirectory(report)
