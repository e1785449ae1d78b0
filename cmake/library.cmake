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

if(DYNAMIC_SHARED_PLATFORM STREQUAL "nvidia")
  set(runtime_package CUDAToolkit)
  set(runtime_target CUDA::cudart_static)
  target_compile_features(dynamic_shared_transpose INTERFACE
    "$<$<BOOL:$<TARGET_PROPERTY:CUDA_ARCHITECTURES>>:cuda_std_17>")
elseif(DYNAMIC_SHARED_PLATFORM STREQUAL "cpu")
  set(runtime_package Threads)
  set(runtime_target Threads::Threads)
  target_compile_options(dynamic_shared_transpose INTERFACE -Wno-unknown-pragmas)
elseif(NOT DYNAMIC_SHARED_PLATFORM STREQUAL "amd")
  message(FATAL_ERROR "DYNAMIC_SHARED_PLATFORM must be amd, nvidia or cpu, not '${DYNAMIC_SHARED_PLATFORM}'")
endif()

# hipcc brings its own headers and runtime. Ours go in a folder apart, to hide no real HIP.
if(NOT DYNAMIC_SHARED_PLATFORM STREQUAL "amd")
  find_package(${runtime_package} REQUIRED)
  target_link_libraries(dynamic_shared_transpose INTERFACE ${runtime_target})
  set(platform_dir "platform/${DYNAMIC_SHARED_PLATFORM}")
  set(installed_platform_dir "${CMAKE_INSTALL_INCLUDEDIR}/dynamic_shared/${platform_dir}")
  target_include_directories(dynamic_shared_transpose INTERFACE
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src/${platform_dir}>"
    "$<INSTALL_INTERFACE:${installed_platform_dir}>")
  install(DIRECTORY "src/${platform_dir}/hip" DESTINATION "${installed_platform_dir}")
endif()

set(package_dir "${CMAKE_INSTALL_DATADIR}/cmake/dynamic_shared")
configure_file(cmake/config.cmake.in dynamic_shared-config.cmake @ONLY)
write_basic_package_version_file(dynamic_shared-config-version.cmake
  COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(TARGETS dynamic_shared_transpose EXPORT targets)
install(EXPORT targets NAMESPACE dynamic_shared:: DESTINATION "${package_dir}")
install(FILES "${PROJECT_BINARY_DIR}/dynamic_shared-config.cmake"
              "${PROJECT_BINARY_DIR}/dynamic_shared-config-version.cmake"
        DESTINATION "${package_dir}")
