# Installs kernelcheck. It is a script and its sources: on first use it builds itself, with the g++
# that will build the user's programs.
include(GNUInstallDirs)

set(checker_dir "${CMAKE_INSTALL_DATADIR}/kernelcheck")
install(DIRECTORY src/checker src/platform src/dynamic_shared src/support
        DESTINATION "${checker_dir}" USE_SOURCE_PERMISSIONS)
install(FILES src/mistakes/harness.hpp DESTINATION "${checker_dir}/mistakes")

# A relative link, so that the prefix may move.
file(RELATIVE_PATH checker_script "${CMAKE_INSTALL_FULL_BINDIR}"
     "${CMAKE_INSTALL_FULL_DATADIR}/kernelcheck/checker/driver/kernelcheck")
file(CREATE_LINK "${checker_script}" "${PROJECT_BINARY_DIR}/kernelcheck" SYMBOLIC)
install(FILES "${PROJECT_BINARY_DIR}/kernelcheck" TYPE BIN)
