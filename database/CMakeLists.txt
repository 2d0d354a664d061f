set(patterns core/*.?pp core/*.h kernels/*.?pp kernels/*.cl database/*.?pp database/*.h)
list(TRANSFORM patterns PREPEND ${PROJECT_SOURCE_DIR}/)
file(GLOB_RECURSE hashed CONFIGURE_DEPENDS ${patterns})
set(source_hash ${PROJECT_BINARY_DIR}/generated/database/source_hash.cpp)
add_custom_command(
  OUTPUT ${source_hash}
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=${source_hash} "-DPATTERNS=${patterns}" -P ${PROJECT_SOURCE_DIR}/cmake/source_hash.cmake
  DEPENDS ${hashed} ${PROJECT_SOURCE_DIR}/cmake/source_hash.cmake
  COMMENT "Hashing the sources"
  VERBATIM)
set_source_files_properties(${source_hash} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# What the libraries need in order to answer from a database folder.
hone_component(lookup
  SOURCES bulk_json.cpp cost_model.cpp defaults.cpp embedded_tables.cpp folder_tables.cpp groups.cpp packing.cpp
          ranking.cpp results.cpp results_json.cpp rules.cpp runs.cpp selector.cpp folder_index.cpp spec_references.cpp
          spec_table.cpp store.cpp table_builder.cpp user_database.cpp ${source_hash}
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
