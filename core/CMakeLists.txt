hone_component(core
  SOURCES catalogue.cpp device.cpp element.cpp family.cpp footprint.cpp formatting.cpp json.cpp precision.cpp routine.cpp
          schedule.cpp settings.cpp space.cpp text.cpp traits.cpp
  USES hone_fmt nlohmann_json::nlohmann_json)
set_source_files_properties(formatting.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_subdirectory(platform)
if(NOT HONE_LIBRARY_ONLY)
  add_subdirectory(input)
endif()
