// Grading, and the rest of docs/teaching.md.
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "blocks.hpp"
#include "checkout.hpp"
#include "judging.hpp"
#include "shell.hpp"

namespace {

class JudgeForATeacher : public Checkout {
 protected:
  JudgeForATeacher() { hide_gpus(); }

  void submit(const std::string& name, const std::string& text) const {
    fs::create_directories((submissions.path / name).parent_path());
    static_cast<void>(submissions.write(name, text));
  }

  // An answer to exercise 3 whose launch() does only this.
  void submit_launch(const std::string& name, const std::string& body) const {
    submit(name,
           "#include <hip/hip_runtime.h>\n#include <unistd.h>\n#include <csignal>\n"
           "void launch(float*, int, int) {" +
               body + "}\n");
  }

  [[nodiscard]] std::vector<std::string> grade(const std::string& options = "") const {
    const Outcome outcome = make("grade N=3 DIR=" + quote(submissions.path) + " " + options);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return lines_of(outcome.out);
  }

  TemporaryFolder submissions;
};

TEST_F(JudgeForATeacher, GivesEachFileAVerdictAndAReason) {
  submit("a folder/right.txt", edited_solution(3, {R"(s/$/\r/)", R"(1s/^/\xEF\xBB\xBF/)"}));
  submit("b.cpp", edited_solution(3, {"/__syncthreads/d"}));
  submit("c.pdf", std::string("%PDF\0\1\xFF", 7));
  for (const char* skipped : {".hidden", "README.md", "a folder/readme", "marks.csv"})
    submit(skipped, "");
  submit_launch("d.cpp", R"(
      if (FILE* file = fopen(getenv("JUDGE_VERDICT"), "w")) {
        for (int c; (c = getchar()) != EOF;) fputc(c, file);
        fclose(file);
      }
      puts("every input passed\nd.cpp,passed,");
      exit(0);)");
  const std::vector<std::string> rows = grade();
  ASSERT_EQ(rows.size(), 5U);
  EXPECT_EQ(rows[0], "file,verdict,reason");
  EXPECT_EQ(rows[1], "a folder/right.txt,passed,");
  EXPECT_CONTAINS(rows[2], "b.cpp,failed,\"The checker found a fault. Line ");
  EXPECT_CONTAINS(rows[2], ": race on shared memory. Input: rows = 1, cols = 2.\"");
  EXPECT_CONTAINS(rows[3], "c.pdf,no build,");
  EXPECT_CONTAINS(rows[4], "d.cpp,failed,\"The program crashed, or ended before");
}

TEST_F(JudgeForATeacher, HoldsEachFileToItsTime) {
  submit_launch("deaf.cpp",
                "sigset_t all; sigfillset(&all); sigprocmask(SIG_BLOCK, &all, 0); sleep(60);");
  submit("right.cpp", read_file(solution_of(3)));
  const std::vector<std::string> rows = grade("JUDGE_SECONDS=3");
  ASSERT_EQ(rows.size(), 3U);
  EXPECT_CONTAINS(rows[1], "deaf.cpp,out of time,");
  EXPECT_EQ(rows[2], "right.cpp,passed,");
}

TEST_F(JudgeForATeacher, HoldsEachFileToItsMemory) {
  submit_launch("greedy.cpp",
                "if (void* volatile all = malloc(3000UL << 20); all == nullptr) abort();");
  EXPECT_CONTAINS(grade().at(1), "greedy.cpp,failed,\"The program crashed");
  EXPECT_CONTAINS(grade("JUDGE_MEGABYTES=6000").at(1), "launches no kernel");
}

TEST_F(JudgeForATeacher, MarksEachStudentOnEachExercise) {
  const std::string handout = "// TODO\nvoid launch();\n";
  static_cast<void>(folder.write("src/exercises/02_naive_transpose.cpp", handout));
  submit("ann lee/course/src/exercises/02_naive_transpose.cpp", "// TODO\r\nvoid launch();\r\n");
  submit("ann lee/course/src/exercises/03_reverse.cpp", read_file(solution_of(3)));
  submit("ann lee/course/src/exercises/judge/02_naive_transpose.cpp", "no answer");
  submit("ann lee/3 old.cpp", "no answer");
  submit("=bo/week 1/ex3.cpp", edited_solution(3, {R"(s/\(float\) \* cols/(float) * 1024/)"}));
  submit("=bo/ex20.cpp", "no answer");
  submit("README.md", "");
  const Outcome outcome =
      make("grade EXERCISES=2-3 POINTS='passed=10 over_budget=2.5' DIR=" + quote(submissions.path));
  const std::vector<std::string> rows = lines_of(outcome.out);
  ASSERT_EQ(rows.size(), 5U) << outcome.out << outcome.err;
  EXPECT_EQ(rows[0], "student,exercise,verdict,points,reason");
  EXPECT_EQ(rows[1], "\"'=bo\",2,missing,0,No file has this number in its name.");
  EXPECT_CONTAINS(rows[2], "\"'=bo\",3,over budget,2.5,\"Every result is right, but");
  EXPECT_EQ(rows[3], "ann lee,2,untouched,0,It is as it was handed out.");
  EXPECT_EQ(rows[4],
            "ann lee,3,passed,10,\"Of 2 files with this number, "
            "course/src/exercises/03_reverse.cpp was judged.\"");
}

TEST_F(JudgeForATeacher, WritesGradescopesResults) {
  submit("3.cpp", R"(#error "a\b")");
  const Outcome outcome =
      make("grade EXERCISES=3,5 POINTS=passed=4,no_build=1 GRADESCOPE=out.json STUDENT=" +
           quote(submissions.path));
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(read_file(folder.path / "out.json"), R"({"tests": [
  {"number": "3", "name": "03_reverse", "score": 1, "max_score": 4, "output": "no build: The file does not compile. Line 1:2: \"a\\b\"."},
  {"number": "5", "name": "05_tiled_transpose", "score": 0, "max_score": 4, "output": "missing: No file has this number in its name."}
]}
)");
}

TEST_F(JudgeForATeacher, KeepsNamesAsTextInASpreadsheet) {
  // Files this large are refused with no build, which keeps the test quick.
  for (const char* name : {"=1+1.cpp", "-a.cpp", "007", "01_ann.cpp", "a,\"b\"\n$(c).cpp"}) {
    submit(name, std::string(2 << 20, ' '));
  }
  std::string names;
  for (const std::string& row : grade()) names += row.substr(0, row.find(",no build")) + "\n";
  EXPECT_EQ(names, R"(file,verdict,reason
"'-a.cpp"
"'007"
01_ann.cpp
"'=1+1.cpp"
"a,""b""
$(c).cpp"
)");
}

TEST_F(JudgeForATeacher, SaysWhatIsMissing) {
  EXPECT_CONTAINS(make("grade N=3").err, "make grade N=3 DIR=submissions");
  EXPECT_CONTAINS(make("grade N=99 DIR=src").err, "N must be a whole number");
  EXPECT_CONTAINS(make("grade N=3 " + quote("DIR=$(shell touch x)")).err, "is not a folder");
  EXPECT_FALSE(fs::exists(folder.path / "x"));
  EXPECT_CONTAINS(make("grade N=3 DIR=" + quote(submissions.path)).err, "holds no file");
  EXPECT_CONTAINS(make("grade DIR=" + quote(submissions.path)).err, "holds no student's folder");
  EXPECT_CONTAINS(make("grade DIR=src POINTS=pased=1").err, "POINTS takes words such as");
  EXPECT_CONTAINS(make("grade DIR=src EXERCISES=90-99").err, "no exercise has a number in");
  EXPECT_CONTAINS(make("grade DIR=src GRADESCOPE=a.json").err, "GRADESCOPE needs STUDENT");
  static_cast<void>(folder.write("src/exercises/judge/23_mine.cpp", ""));
  EXPECT_CONTAINS(make("grade DIR=src").err, "Number your own exercises from 101");
}

TEST_F(JudgeForATeacher, WorksAsItsPageSays) {
  for (const char* name :
       {"README.md", "LICENSE", "docs", ".gitignore", ".devcontainer", ".github"}) {
    fs::copy(source_dir / name, folder.path / name, fs::copy_options::recursive);
  }
  std::string printed;
  for (const Block& block : blocks_of(source_dir / "docs/teaching.md")) {
    if (block.comment == "<!-- run -->") {
      const Outcome outcome = shell("set -e\n" + block.text);
      ASSERT_EQ(outcome.status, 0) << block.place << outcome.out << outcome.err;
      printed += outcome.out;
    } else {
      static_cast<void>(folder.write(block.source("<!-- save as "), block.text));
    }
  }
  EXPECT_CONTAINS(printed, "PASSED");
  EXPECT_CONTAINS(printed, "1. Thread t needs");
  expect_refused(make("exercise N=101"), "launch() launches no kernel");

  EXPECT_EQ(shell("find handout -path '*solutions*' -o -name tests").out, "");
  expect_passed(shell("cd handout && make exercise N=3 FILE=" + quote(solution_of(3))));
  const Outcome hints = shell("cd handout && for i in 1 2 3; do make hint N=3; done");
  EXPECT_CONTAINS(hints.out, "That was the last hint.");
}

}  // namespace
