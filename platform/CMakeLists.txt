hone_component(platform
  SOURCES child_process.cpp descriptor.cpp disk_cache.cpp file_writing.cpp files.cpp own_process.cpp parallel.cpp
          scratch_folder.cpp shared_library.cpp
  USES hone_core Threads::Threads ${CMAKE_DL_LIBS})
