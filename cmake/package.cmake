# `cpack` in the build folder makes an archive of what install.cmake installs, and on Linux a .deb.
if(WIN32)
  set(CPACK_GENERATOR ZIP)
else()
  set(CPACK_GENERATOR TGZ)
endif()
if(LINUX)
  list(PREPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_VENDOR Hone)
set(CPACK_PACKAGE_CONTACT "The Hone project")
set(CPACK_PACKAGE_DESCRIPTION "Hone tunes OpenCL kernels for a device, merges the results into a database,
and serves BLAS and FFT calls with the best kernel for each size.")
string(TOLOWER hone-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR} CPACK_PACKAGE_FILE_NAME)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# This also has the package run ldconfig.
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
# A driver to run on, and OpenCL's headers for programs that use libhone.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd, ocl-icd-opencl-dev")

include(CPack)
