hone_component(core
  SOURCES catalogue.cpp device.cpp element.cpp family.cpp footprint.cpp json.cpp precision.cpp routine.cpp schedule.cpp settings.cpp
          space.cpp text.cpp traits.cpp
  USES nlohmann_json::nlohmann_json)

add_subdirectory(platform)
if(NOT HONE_LIBRARY_ONLY)
  add_subdirectory(input)
endif()
