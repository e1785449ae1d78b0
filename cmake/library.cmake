# The target dynamic_shared::transpose, and its installed package.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

add_library(dynamic_shared_transpose INTERFACE)
add_library(dynamic_shared::transpose ALIAS dynamic_shared_transpose)
set_target_properties(dynamic_shared_transpose PROPERTIES EXPORT_NAME transpose)
target_compile_features(dynamic_shared_transpose INTERFACE cxx_std_17)

# A consumer sees only the library through this folder, not the sample's headers beside it.
set(include_dir "${PROJECT_BINARY_DIR}/include")
file(MAKE_DIRECTORY "${include_dir}")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/src/dynamic_shared" "${include_dir}/dynamic_shared" SYMBOLIC)
target_include_directories(dynamic_shared_transpose INTERFACE
  "$<BUILD_INTERFACE:${include_dir}>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
install(DIRECTORY src/dynamic_shared DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")

include(cmake/platform.cmake)
dynamic_shared_add_platform(dynamic_shared_transpose "${PROJECT_SOURCE_DIR}/src/platform"
                            "${CMAKE_SOURCE_DIR}")

# Every platform is installed, in a folder apart, where it hides no real HIP.
set(platform_dir "${CMAKE_INSTALL_INCLUDEDIR}/dynamic_shared/platform")
install(DIRECTORY src/platform/ DESTINATION "${platform_dir}")

set(package_dir "${CMAKE_INSTALL_DATADIR}/cmake/dynamic_shared")
configure_package_config_file(cmake/config.cmake.in dynamic_shared-config.cmake
  INSTALL_DESTINATION "${package_dir}" PATH_VARS platform_dir)
write_basic_package_version_file(dynamic_shared-config-version.cmake
  COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(TARGETS dynamic_shared_transpose EXPORT targets)
install(EXPORT targets NAMESPACE dynamic_shared:: DESTINATION "${package_dir}")
install(FILES cmake/platform.cmake "${PROJECT_BINARY_DIR}/dynamic_shared-config.cmake"
              "${PROJECT_BINARY_DIR}/dynamic_shared-config-version.cmake"
        DESTINATION "${package_dir}")
