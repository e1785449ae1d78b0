# find_package(hipcub). kernelcheck-cc brings the headers.
include("${CMAKE_CURRENT_LIST_DIR}/hip.cmake")

if(NOT TARGET hip::hipcub)
  add_library(hip::hipcub INTERFACE IMPORTED)
  target_link_libraries(hip::hipcub INTERFACE hip::device)
endif()
