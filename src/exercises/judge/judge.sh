#!/usr/bin/env bash
# usage: judge.sh exercise|hint|watch|time
# Behind the make targets of those names, which set:
#   N                  the exercise; if empty, the first unsolved one
#   FILE               a file to judge in place of that exercise's own
#   PICTURE            an SVG file in which to draw the costly accesses
#   JUDGE_PROGRESS     the folder that remembers verdicts, what is solved, and the hints given
#   CHECKER_BUILD_DIR  the folder for the checker's own build
#   GPU_COMPILE        the compiler line, if there is a GPU

# shellcheck source=src/exercises/judge/course.sh
source src/exercises/judge/course.sh

# An exercise stays solved until its file, or its judge, changes.
fingerprint() { cat "$course/$1.cpp" "$course/judge/$1.cpp" "$course"/judge/*.hpp | cksum; }
solved() { [[ -f $JUDGE_PROGRESS/$1.solved && $(<"$JUDGE_PROGRESS/$1.solved") == "$(fingerprint "$1")" ]]; }
unstarted() { grep -qs TODO "$course/$1.cpp"; }

# judge_afresh NAME FILE
judge_afresh() {
  build_trials "$1"
  if judge_without_gpu "$1" "$2" && [[ ${GPU_COMPILE-} ]]; then
    echo "Sound under the checker. Now on the GPU:" >&2
    on_gpu "$1" "$2" || gpu_failed=yes
  fi
  if [[ $verdict == passed ]]; then
    echo "PASSED: right on every input, with no fault, and within the budget."
  else
    echo "NOT YET: $reason"
  fi
}

# verdict_key NAME FILE: sums up all that a verdict depends on, the file's own headers among it.
verdict_key() {
  limited 5 0 '' g++ -E -std=c++17 -w -Isrc -Isrc/support -Isrc/platform/cpu -x c++ "$2" \
    -o "$work/expanded" </dev/null 2>/dev/null
  [[ $status == 0 ]] || return
  {
    echo "$seconds $megabytes ${GPU_COMPILE-} $(checker_version) $(command -v nvcc hipcc)"
    cat "$2" "$work/expanded" "$course/judge/$1.cpp" "$course"/judge/*.{hpp,sh} src/support/*.hpp
  } | sha256sum | cut -c -32
}

# A busy machine or GPU is not the file's fault, and may be gone next time.
verdict_will_last() {
  [[ $verdict != 'out of time' && ! $gpu_failed ]]
}

# judge NAME FILE: a file that was judged before gets the same verdict at once.
judge() {
  local key='' gpu_failed=''
  [[ ! ${PICTURE-} || $PICTURE == *.svg ]] || refuse "PICTURE must end in .svg"
  [[ -f $2 ]] || refuse "'$2' is not a file"
  [[ ${PICTURE-} ]] || key=$(verdict_key "$1" "$2") || key=''
  if [[ $key && -f $JUDGE_PROGRESS/verdicts/$key ]]; then
    cp "$JUDGE_PROGRESS/verdicts/$key" "$work/shown"
  else
    judge_afresh "$1" "$2" >"$work/shown"
    # The file may have been saved again meanwhile.
    if [[ $key ]] && verdict_will_last && [[ $key == "$(verdict_key "$1" "$2")" ]]; then
      cp "$work/shown" "$JUDGE_PROGRESS/verdicts/$key.$$" && mv "$JUDGE_PROGRESS/verdicts/$key"{.$$,}
    fi
  fi
  cat "$work/shown"
  [[ $(tail -n 1 "$work/shown") == PASSED:* ]]
}

judge_own_file() {
  local before
  echo "Exercise $(number_of "$1") of ${#names[@]}: $course/$1.cpp"
  rm -f "$JUDGE_PROGRESS/$1.solved"
  before=$(fingerprint "$1")
  judge "$1" "$course/$1.cpp" && echo "$before" >"$JUDGE_PROGRESS/$1.solved"
}

# Sets $current to the first of the chosen exercises that is unsolved, and fails if there is none.
find_current() {
  for current in "${chosen[@]}"; do solved "$current" || return 0; done
  return 1
}

show_progress() {
  local name bar='' count=0
  for name in "${names[@]}"; do
    if solved "$name"; then bar+='#' count=$((count + 1)); else bar+='-'; fi
  done
  printf '\n[%s] %d of %d solved\n' "$bar" "$count" "${#names[@]}"
}

# After exercise N, the later ones come first.
show_next() {
  local chosen=("${names[@]:place}" "${names[@]}")
  if find_current; then
    echo "Next: $course/$current.cpp"
  else
    echo "That is the whole course. To check a kernel of your own: make check FILE=program.cpp"
  fi
}

# Goes on through the exercises that pass, up to one that fails or has not been started.
judge_in_turn() {
  local name passed=''
  for name in "${chosen[@]}"; do
    if [[ ! $N ]] && solved "$name"; then continue; fi
    if [[ $passed ]] && unstarted "$name"; then break; fi
    judge_own_file "$name" || { failed=$name && return 1; }
    passed=yes
  done
}

exercise() {
  local failed=''
  judge_in_turn || true
  show_progress
  if [[ $failed ]]; then
    echo "Edit $course/$failed.cpp, and run make exercise${N:+ N=$N} again. Stuck? make hint${N:+ N=$N}"
    return 1
  fi
  show_next
}

save_times() { stat -c '%n %y' "$course"/*.cpp 2>/dev/null || true; }

# wait_for_save TIMES: some editors save in several steps, so it also waits for them to finish.
wait_for_save() {
  local before=$1 now=$1
  until [[ $now != "$1" && $now == "$before" && -f $course/$current.cpp ]]; do
    sleep 0.15
    before=$now now=$(save_times)
  done
}

watch() {
  local times failed from=$N N=''
  while true; do
    times=$(save_times)
    judge_in_turn || true
    show_progress
    find_current || break
    echo "Watching $course/$current.cpp: save it to have it judged. Ctrl-C stops."
    echo "Stuck? In another terminal: make hint${from:+ N=$(number_of "$current")}"
    wait_for_save "$times"
    echo
  done
  show_next
}

# Each call shows one paragraph more.
give_hint() {
  local given=0 last="That was the last hint."
  [[ -f $course/hints/$1.txt ]] || refuse "$course/$1.cpp has no hints"
  [[ ! -f $course/solutions/$1.cpp ]] || last="A finished answer: $course/solutions/$1.cpp"
  [[ ! -f $JUDGE_PROGRESS/$1.hints ]] || given=$(<"$JUDGE_PROGRESS/$1.hints")
  echo $((++given)) >"$JUDGE_PROGRESS/$1.hints"
  echo "Hints for $course/$1.cpp"
  tr -d '\r' <"$course/hints/$1.txt" |
    awk -v RS= -v given="$given" -v last="$last" '
      NR <= given { gsub(/\n/, "\n   "); print "\n" NR ". " $0 }
      END { print "\n" (given < NR ? "Ask again for another." : last) }'
}

hint() {
  local name
  for name in "${chosen[@]}"; do
    if [[ $N ]] || ! { solved "$name" || judge_own_file "$name" >/dev/null; }; then
      give_hint "$name"
      return
    fi
  done
  show_progress
  show_next
}

# Asks neither the checker nor the budget, so it also times a file that the judge refuses.
time_on_gpu() {
  local file=${FILE:-$course/${chosen[0]}.cpp}
  [[ $N ]] || refuse "make time needs N, to say which exercise"
  [[ ${GPU_COMPILE-} ]] || refuse "make time needs a GPU. Without one, make exercise counts the costs"
  [[ -f $file ]] || refuse "'$file' is not a file"
  on_gpu "${chosen[0]}" "$file" || { echo "NOT YET: $reason" && return 1; }
}

chosen=("${names[@]}") place=0
if [[ $N ]]; then
  place=$(place_of_n)
  if [[ $1 == watch ]]; then chosen=("${names[@]:place}"); else chosen=("${names[place]}"); fi
fi
[[ ! $FILE || $FILE == /* ]] || FILE=./$FILE
make_work_folder
mkdir -p "$JUDGE_PROGRESS/verdicts"
case $1${FILE:+ FILE} in
  'exercise FILE')
    [[ $N ]] || refuse "FILE needs N, to say which exercise it answers"
    judge "${chosen[0]}" "$FILE"
    ;;
  'watch FILE') refuse "make watch follows the files in $course, and takes no FILE" ;;
  exercise) exercise ;;
  watch) watch ;;
  hint*) hint ;;
  time*) time_on_gpu ;;
esac
