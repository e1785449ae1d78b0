add_program_tests(course_tests docs_test.cpp lessons_test.cpp)
