hone_room(core
  SOURCES device.cpp family.cpp files.cpp json.cpp parallel.cpp plan.cpp precision.cpp routine.cpp settings.cpp
          space.cpp text.cpp
  USES Threads::Threads nlohmann_json::nlohmann_json)
