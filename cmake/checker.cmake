# Installs kernelcheck and kernelcheck-cc. They are two scripts and the sources: on first use they
# build the checker, with the Clang that will build the user's programs.
include(GNUInstallDirs)

set(checker_dir "${CMAKE_INSTALL_DATADIR}/kernelcheck")
install(DIRECTORY src/checker src/platform DESTINATION "${checker_dir}" USE_SOURCE_PERMISSIONS)

# Relative links, so that the prefix may move.
foreach(command kernelcheck kernelcheck-cc)
  file(RELATIVE_PATH checker_script "${CMAKE_INSTALL_FULL_BINDIR}"
       "${CMAKE_INSTALL_FULL_DATADIR}/kernelcheck/checker/driver/${command}")
  file(CREATE_LINK "${checker_script}" "${PROJECT_BINARY_DIR}/${command}" SYMBOLIC)
  install(FILES "${PROJECT_BINARY_DIR}/${command}" TYPE BIN)
endforeach()
