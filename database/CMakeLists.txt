# What the libraries need in order to answer from a database folder.
hone_room(lookup
  SOURCES bulk_json.cpp clblast_families.cpp clblast_overrides.cpp cost_model.cpp defaults.cpp ranking.cpp results.cpp results_json.cpp
          rules.cpp selector.cpp store.cpp table_builder.cpp
  USES hone_core hone_rapidjson)

hone_room(database
  SOURCES clblast_layout.cpp upkeep.cpp import/clblast_header.cpp import/clblast_json.cpp
          import/importer.cpp import/kernel_tuner.cpp import/ktt.cpp import/recognition.cpp
  USES hone_lookup hone_input pugixml::pugixml)
