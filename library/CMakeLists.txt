# The list of files is a dependency too, so that removing one regenerates the tables.
file(GLOB_RECURSE results CONFIGURE_DEPENDS ${HONE_DATABASE_DIR}/*.json)
file(CONFIGURE OUTPUT database-files.txt CONTENT "@HONE_DATABASE_DIR@;@HONE_DATABASE_VENDORS@;@results@" @ONLY)
if(HONE_GENERATOR)
  set(generator ${HONE_GENERATOR})
elseif(CMAKE_CROSSCOMPILING)
  include(ExternalProject)
  set(native ${PROJECT_BINARY_DIR}/native)
  set(generator ${native}/bin/hone-generate)
  if(CMAKE_HOST_WIN32)
    string(APPEND generator .exe)
  endif()
  ExternalProject_Add(hone_native_generator SOURCE_DIR ${PROJECT_SOURCE_DIR} BINARY_DIR ${native}
    CMAKE_ARGS -DHONE_LIBRARY_ONLY=ON -DHONE_OPENCL_HPP_DIR=${HONE_OPENCL_HPP_DIR}
    BUILD_COMMAND ${CMAKE_COMMAND} --build . --target hone-generate BUILD_ALWAYS ON BUILD_BYPRODUCTS ${generator}
    INSTALL_COMMAND "")
else()
  set(generator hone-generate)
endif()
set(tables ${PROJECT_BINARY_DIR}/generated/tables)
add_custom_command(
  OUTPUT ${tables}/stamp
  COMMAND ${generator} ${HONE_DATABASE_DIR} ${tables} ${HONE_DATABASE_VENDORS}
  COMMAND ${CMAKE_COMMAND} -E touch ${tables}/stamp
  DEPENDS ${generator} ${results} ${CMAKE_CURRENT_BINARY_DIR}/database-files.txt
  COMMENT "Compiling the tuning database"
  VERBATIM)
# The headers are not declared as outputs, because the generator leaves unchanged ones alone.
set_source_files_properties(built_in.cpp PROPERTIES OBJECT_DEPENDS ${tables}/stamp SKIP_UNITY_BUILD_INCLUSION ON)

hone_component(engine
  SOURCES bands.cpp built_in.cpp call_tally.cpp convolution.cpp decomposition.cpp engine.cpp gemm.cpp gemm_batched.cpp
          known_buffers.cpp known_problems.cpp
          matrix_vector.cpp overlap.cpp refusals.cpp submission.cpp submission_launch.cpp
          substitutes.cpp symmetric.cpp triangular.cpp vectors.cpp
          warming.cpp windows.cpp ${tables}/stamp
  USES hone_kernels hone_runtime hone_lookup)
target_include_directories(hone_engine PUBLIC include)

# The one engine of a shared library.
add_library(hone_process OBJECT api.cpp)
target_link_libraries(hone_process PUBLIC hone_engine)
target_compile_definitions(hone_process PRIVATE HONE_BUILDING_LIBRARY)

add_library(hone SHARED c_routines.cpp descriptions.cpp fft.cpp specs.cpp tensor_call.cpp transformer.cpp tuning_job.cpp)
target_compile_definitions(hone PRIVATE HONE_WORKER_FILE="hone-worker${CMAKE_EXECUTABLE_SUFFIX}")
# It opens two namespaces.
set_source_files_properties(c_routines.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_library(hone::hone ALIAS hone)
target_link_libraries(hone PRIVATE hone_process)
if(NOT HONE_LOAD_OPENCL)
  target_link_libraries(hone PUBLIC OpenCL::OpenCL)
endif()
target_include_directories(hone PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                       $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
hone_shared_library(hone)
# The prefix keeps its files on Windows apart from those of hone.exe.
set_target_properties(hone PROPERTIES PREFIX lib DEFINE_SYMBOL HONE_BUILDING_LIBRARY)
# A wheel cannot hold the links that go with a version.
if(NOT SKBUILD)
  set_target_properties(hone PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
endif()

if(LINUX AND NOT HONE_LIBRARY_ONLY)
  add_subdirectory(host)
endif()
if(NOT HONE_LIBRARY_ONLY)
  add_subdirectory(tuning)
endif()
