if(WIN32)
  set(system windows)
else()
  set(system posix)
endif()

hone_component(platform
  SOURCES disk_cache.cpp files.cpp parallel.cpp scratch_folder.cpp ${system}/child_process.cpp ${system}/descriptor.cpp
          ${system}/file_writing.cpp ${system}/own_process.cpp ${system}/shared_library.cpp ${system}/surroundings.cpp
  USES hone_core Threads::Threads ${CMAKE_DL_LIBS})
