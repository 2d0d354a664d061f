find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

set(CMAKE_UNITY_BUILD OFF)
nanobind_add_module(_native NOMINSIZE NB_SUPPRESS_WARNINGS
  arrays.cpp call.cpp copying.cpp in_use.cpp inference.cpp module.cpp product.cpp routines.cpp tensors.cpp transforms.cpp)
target_link_libraries(_native PRIVATE hone hone_kernels hone_runtime)

# With python/ of the build folder on PYTHONPATH, the package works without being installed.
set(package ${CMAKE_CURRENT_BINARY_DIR}/hone)
set_target_properties(_native PROPERTIES UNITY_BUILD ON LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH ${HONE_ORIGIN})
file(GLOB sources CONFIGURE_DEPENDS hone/*.py hone/*.pyi)
file(COPY ${sources} DESTINATION ${package})
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
add_custom_target(hone-python ALL
  COMMAND ${CMAKE_COMMAND} -E copy_if_different $<TARGET_FILE:hone_cli> ${package}/$<TARGET_FILE_NAME:hone_cli>
  DEPENDS _native hone_cli COMMENT "")

if(SKBUILD)
  install(TARGETS _native hone hone_cli LIBRARY DESTINATION hone COMPONENT python RUNTIME DESTINATION hone COMPONENT python)
  if(TARGET hone_blas)
    add_dependencies(hone-python hone_blas)
    install(TARGETS hone_blas LIBRARY DESTINATION hone COMPONENT python)
  endif()
endif()
