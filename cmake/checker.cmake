# Installs kernelcheck and kernelcheck-cc. They are scripts and sources: on first use they build the
# checker, with the g++ that will build the user's programs.
include(GNUInstallDirs)

set(checker_dir "${CMAKE_INSTALL_DATADIR}/kernelcheck")
install(DIRECTORY src/checker src/platform src/dynamic_shared src/support
        DESTINATION "${checker_dir}" USE_SOURCE_PERMISSIONS)
install(FILES src/mistakes/harness.hpp DESTINATION "${checker_dir}/mistakes")

# Relative links, so that the prefix may move.
foreach(command kernelcheck kernelcheck-cc)
  file(RELATIVE_PATH checker_script "${CMAKE_INSTALL_FULL_BINDIR}"
       "${CMAKE_INSTALL_FULL_DATADIR}/kernelcheck/checker/driver/${command}")
  file(CREATE_LINK "${checker_script}" "${PROJECT_BINARY_DIR}/${command}" SYMBOLIC)
  install(FILES "${PROJECT_BINARY_DIR}/${command}" TYPE BIN)
endforeach()
