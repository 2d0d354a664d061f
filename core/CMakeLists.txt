hone_component(core
  SOURCES descriptor.cpp device.cpp element.cpp family.cpp file_writing.cpp files.cpp json.cpp parallel.cpp plan.cpp precision.cpp routine.cpp settings.cpp
          space.cpp text.cpp
  USES Threads::Threads nlohmann_json::nlohmann_json)
