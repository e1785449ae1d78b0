add_program_tests(course_tests lessons_test.cpp)
if(NOT llvm_dir)
  return()
endif()
target_sources(course_tests PRIVATE docs_test.cpp judge_test.cpp teacher_test.cpp)

# Built, and run, only by `ctest -C Full`. The shards let it use several cores.
add_executable(answer_tests EXCLUDE_FROM_ALL answers_test.cpp part_one_test.cpp
               parts_two_and_three_test.cpp part_four_test.cpp)
set_up_program_tests(answer_tests)
add_test(NAME Full.Build CONFIGURATIONS Full
         COMMAND "${CMAKE_COMMAND}" --build "${PROJECT_BINARY_DIR}" --target answer_tests)
set_tests_properties(Full.Build PROPERTIES FIXTURES_SETUP answer_tests)
foreach(shard RANGE 3)
  add_test(NAME Full.Answers${shard} CONFIGURATIONS Full COMMAND answer_tests)
  set_tests_properties(Full.Answers${shard} PROPERTIES FIXTURES_REQUIRED answer_tests
                       ENVIRONMENT "GTEST_TOTAL_SHARDS=4;GTEST_SHARD_INDEX=${shard}")
endforeach()
