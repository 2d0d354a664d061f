include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/hone)
set(installed hone hone_cli)
if(TARGET hone_clblast)
  list(APPEND installed hone_clblast)
endif()
install(TARGETS ${installed} EXPORT hone-targets)
add_custom_target(hone-installable COMMENT "Built all that cmake --install needs")
add_dependencies(hone-installable ${installed})
install(DIRECTORY blas/include/hone DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY docs examples USE_SOURCE_PERMISSIONS DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY third_party DESTINATION ${CMAKE_INSTALL_DOCDIR})

install(EXPORT hone-targets NAMESPACE hone:: DESTINATION ${package_dir})
write_basic_package_version_file(hone-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/hone-config.cmake ${PROJECT_BINARY_DIR}/hone-config-version.cmake DESTINATION ${package_dir})

# Paths are relative to the file itself, because `cmake --install --prefix` chooses the prefix after this runs.
file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/hone.pc.in hone.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/hone.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
