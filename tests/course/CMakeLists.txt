add_program_tests(course_tests docs_test.cpp judge_test.cpp lessons_test.cpp)

# Built, and run, only by `ctest -C Full`.
add_executable(answer_tests EXCLUDE_FROM_ALL answers_test.cpp)
set_up_program_tests(answer_tests)
add_test(NAME Full.Build CONFIGURATIONS Full
         COMMAND "${CMAKE_COMMAND}" --build "${PROJECT_BINARY_DIR}" --target answer_tests)
add_test(NAME Full.Answers CONFIGURATIONS Full COMMAND answer_tests)
set_tests_properties(Full.Build PROPERTIES FIXTURES_SETUP answer_tests)
set_tests_properties(Full.Answers PROPERTIES FIXTURES_REQUIRED answer_tests)
