# Chooses amd, nvidia or cpu for the project that is being configured. The installed package reads
# this file too, so the machine that installed it has no say.
cmake_policy(VERSION 3.24)
include(CheckCXXSymbolExists)

# The platform that this project's languages and compiler call for, or nothing for plain C++.
function(dynamic_shared_platform_of_compiler result)
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  if(CMAKE_CXX_COMPILER_LOADED)
    set(CMAKE_REQUIRED_QUIET ON)
    check_cxx_symbol_exists(__HIP__ "" DYNAMIC_SHARED_CXX_IS_HIP)
    check_cxx_symbol_exists(__NVCC__ "" DYNAMIC_SHARED_CXX_IS_CUDA)
  endif()
  if(DYNAMIC_SHARED_CXX_IS_CUDA OR ("HIP" IN_LIST languages AND CMAKE_HIP_PLATFORM STREQUAL "nvidia"))
    set(${result} nvidia PARENT_SCOPE)
  elseif(DYNAMIC_SHARED_CXX_IS_HIP OR "HIP" IN_LIST languages OR CMAKE_CXX_COMPILER MATCHES "hipcc[^/]*$"
         OR (TARGET hip::device AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang"))
    set(${result} amd PARENT_SCOPE)
  elseif("CUDA" IN_LIST languages)
    set(${result} nvidia PARENT_SCOPE)
  else()
    set(${result} "" PARENT_SCOPE)
  endif()
endfunction()

# The help text tells our own choice from the user's, so that the next configure chooses afresh.
function(dynamic_shared_record_choice target platform)
  set(DYNAMIC_SHARED_PLATFORM ${platform} CACHE STRING "amd, nvidia or cpu; detected ${platform}" FORCE)
  set_property(TARGET ${target} PROPERTY DYNAMIC_SHARED_PLATFORM ${platform})
endfunction()

# Runs last, because a project may enable HIP or CUDA after it has found this one.
function(dynamic_shared_settle_platform target)
  dynamic_shared_platform_of_compiler(platform)
  if(platform)
    dynamic_shared_record_choice(${target} ${platform})
  endif()
  get_property(platform TARGET ${target} PROPERTY DYNAMIC_SHARED_PLATFORM)
  if(platform STREQUAL "cpu")
    string(APPEND platform " (no GPU, and no HIP or CUDA compiler in use: kernels are emulated, slowly)")
  endif()
  message(STATUS "dynamic_shared platform: ${platform}")
endfunction()

# Gives `target` its platform. `folder` holds what src/platform does. `scope` is the outermost
# directory that sees the target.
function(dynamic_shared_add_platform target folder scope)
  get_property(help CACHE DYNAMIC_SHARED_PLATFORM PROPERTY HELPSTRING)
  set(platform "${DYNAMIC_SHARED_PLATFORM}")
  if(platform AND NOT help MATCHES "detected ${platform}$")
    if(NOT platform MATCHES "^(amd|nvidia|cpu)$")
      message(FATAL_ERROR "DYNAMIC_SHARED_PLATFORM must be amd, nvidia or cpu, not '${platform}'")
    endif()
    set_property(TARGET ${target} PROPERTY DYNAMIC_SHARED_PLATFORM ${platform})
    message(STATUS "dynamic_shared platform: ${platform}")
  else()
    dynamic_shared_platform_of_compiler(platform)
    if(NOT platform)
      execute_process(COMMAND sh "${folder}/detect.sh"
                      OUTPUT_VARIABLE platform OUTPUT_STRIP_TRAILING_WHITESPACE)
    endif()
    dynamic_shared_record_choice(${target} ${platform})
    cmake_language(EVAL CODE
      "cmake_language(DEFER DIRECTORY [[${scope}]] CALL dynamic_shared_settle_platform ${target})")
  endif()

  # amd needs nothing: its compiler brings the headers and the runtime.
  if(platform STREQUAL "nvidia")
    find_package(CUDAToolkit REQUIRED)
    target_link_libraries(${target} INTERFACE "$<BUILD_INTERFACE:CUDA::cudart_static>")
  elseif(platform STREQUAL "cpu")
    find_package(Threads REQUIRED)
    target_link_libraries(${target} INTERFACE "$<BUILD_INTERFACE:Threads::Threads>")
  endif()

  set(settled "$<TARGET_PROPERTY:${target},DYNAMIC_SHARED_PLATFORM>")
  set(on_cpu "$<STREQUAL:${settled},cpu>")
  set(on_nvidia "$<AND:$<STREQUAL:${settled},nvidia>,$<COMPILE_LANGUAGE:CXX,CUDA>>")
  target_include_directories(${target} INTERFACE "$<BUILD_INTERFACE:$<${on_cpu}:${folder}/cpu>>")
  # As an option it follows every include folder, and so hides no HIP headers of the project's own.
  target_compile_options(${target} INTERFACE
    "$<BUILD_INTERFACE:$<${on_nvidia}:SHELL:-isystem \"${folder}/nvidia\">>"
    "$<BUILD_INTERFACE:$<${on_cpu}:-Wno-unknown-pragmas>>")
  target_compile_features(${target} INTERFACE
    "$<BUILD_INTERFACE:$<$<BOOL:$<TARGET_PROPERTY:CUDA_ARCHITECTURES>>:cuda_std_17>>"
    "$<BUILD_INTERFACE:$<$<BOOL:$<TARGET_PROPERTY:HIP_ARCHITECTURES>>:hip_std_17>>")
endfunction()
