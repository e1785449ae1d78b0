# Grades a student's repository on each push. Its first commit is the handout, and does the judging.
name: grade
on: push
permissions:
  contents: read
jobs:
  grade:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - name: Grade, unless this is the teacher's copy
        if: hashFiles('src/exercises/solutions/01_add.cpp') == ''
        shell: bash
        run: |
          git archive "$(git rev-list --max-parents=0 HEAD | tail -n 1)" |
            docker build -t course -f .devcontainer/Dockerfile -
          docker run --rm --network none -v "$PWD:/student:ro" course make grade STUDENT=/student |
            tee "$RUNNER_TEMP/marks.csv"
          cut -d , -f 2- "$RUNNER_TEMP/marks.csv" | sed 's/^/    /' >>"$GITHUB_STEP_SUMMARY"
