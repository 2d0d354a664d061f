# A folder of HONE_LAYERS may link to and include only itself and those before it. Links are checked here, and includes
# by check_includes.cmake in each build.
function(hone_check_links folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    hone_layer_of(${target} own)
    get_target_property(used ${target} LINK_LIBRARIES)
    foreach(library IN LISTS used)
      hone_layer_of(${library} other)
      if(own GREATER_EQUAL 0 AND other GREATER own)
        message(FATAL_ERROR "${target} links to ${library}, which lies in a later folder of: ${HONE_LAYERS}")
      endif()
    endforeach()
  endforeach()
  get_directory_property(folders DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(inner IN LISTS folders)
    hone_check_links(${inner})
  endforeach()
endfunction()

# Its place in HONE_LAYERS, or -1.
function(hone_layer_of target result)
  set(place -1)
  if(TARGET ${target})
    get_target_property(folder ${target} SOURCE_DIR)
    file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${folder})
    string(REGEX REPLACE "/.*" "" layer "${folder}")
    list(FIND HONE_LAYERS "${layer}" place)
  endif()
  set(${result} ${place} PARENT_SCOPE)
endfunction()

hone_check_links(${PROJECT_SOURCE_DIR})
if(PROJECT_IS_TOP_LEVEL)
  add_custom_target(hone-layers ALL
    COMMAND ${CMAKE_COMMAND} "-DLAYERS=${HONE_LAYERS}" -P ${PROJECT_SOURCE_DIR}/cmake/check_includes.cmake
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMENT "Checking the direction of includes" VERBATIM)
endif()
