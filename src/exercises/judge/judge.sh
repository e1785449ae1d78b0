#!/usr/bin/env bash
# usage: judge.sh exercise|hint|watch|list|time
# Behind the make targets of those names, which set:
#   N                  the exercise; if empty, the first unsolved one
#   FILE               a file to judge in place of that exercise's own
#   PICTURE            an SVG file in which to draw the costly accesses
#   JUDGE_PROGRESS     the folder that remembers verdicts, what is solved, and the hints given
#   CHECKER_BUILD_DIR  the folder for the checker's own build
#   GPU_COMPILE        the compiler line, if there is a GPU

# shellcheck source=src/exercises/judge/course.sh
source src/exercises/judge/course.sh
# shellcheck source=src/exercises/judge/report.sh
source "$course/judge/report.sh"

# An exercise stays solved until its file, or its judge, changes.
fingerprint() { cat "$course/$1.cpp" "$course/judge/$1.cpp" "$course"/judge/*.hpp | cksum; }
solved() { [[ -f $JUDGE_PROGRESS/$1.solved && $(<"$JUDGE_PROGRESS/$1.solved") == "$(fingerprint "$1")" ]]; }
unstarted() { grep -qs TODO "$course/$1.cpp"; }

judge_own_file() {
  local before number=$((10#${1%%_*})) of_all=" of $last"
  ((number <= last)) || of_all=''
  echo "Exercise $number$of_all: $course/$1.cpp"
  rm -f "$JUDGE_PROGRESS/$1.solved"
  touch "$JUDGE_PROGRESS/$1.tried"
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
  local chosen=("${names[@]:first}" "${names[@]}")
  if find_current; then
    echo "Next: $course/$current.cpp"
  else
    echo "That is the whole course. To check a kernel of your own: make check FILE=program.cpp"
  fi
}

list() {
  local number name state
  for number in "${!names[@]}"; do
    name=${names[number]} state='not started'
    if [[ -f $JUDGE_PROGRESS/$name.tried ]] || ! unstarted "$name"; then state='not yet'; fi
    if solved "$name"; then state=solved; fi
    printf '%3d  %-12s %s\n' "$number" "$state" "$course/$name.cpp"
  done
  show_progress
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

# Each call shows one paragraph more.
give_hint() {
  local given=0 ending="That was the last hint."
  [[ -f $course/hints/$1.txt ]] || { echo "error: $course/$1.cpp has no hints" >&2 && return 2; }
  [[ ! -f $course/solutions/$1.cpp ]] || ending="A finished answer: $course/solutions/$1.cpp"
  [[ ! -f $JUDGE_PROGRESS/$1.hints ]] || given=$(<"$JUDGE_PROGRESS/$1.hints")
  echo $((++given)) >"$JUDGE_PROGRESS/$1.hints"
  echo "Hints for $course/$1.cpp"
  tr -d '\r' <"$course/hints/$1.txt" |
    awk -v RS= -v given="$given" -v ending="$ending" '
      NR <= given { gsub(/\n/, "\n   "); print "\n" NR ". " $0 }
      END { print "\n" (given < NR ? "Ask again for another." : ending) }'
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

save_times() { stat -c '%n %y' "$course"/*.cpp 2>/dev/null || true; }

# wait_for_save TIMES: some editors save in several steps, so it also waits for them to finish.
wait_for_save() {
  local before=$1 now=$1 key
  until [[ $now != "$1" && $now == "$before" && -f $course/$current.cpp ]]; do
    read -rsn 1 -t 0.15 key || (($? > 128)) || sleep 0.15 # With no keyboard, read ends at once.
    case ${key-} in
      h) echo && { give_hint "$current" || true; } ;;
      l) echo && list ;;
      q) exit 0 ;;
    esac
    before=$now now=$(save_times)
  done
}

watch() {
  local times failed N=''
  chosen=("${names[@]:first}")
  while true; do
    times=$(save_times)
    judge_in_turn || true
    show_progress
    find_current || break
    echo "Watching $course/$current.cpp: save it to have it judged."
    echo "Press h for a hint, l for the list, or q to stop."
    wait_for_save "$times"
    echo
  done
  show_next
}

# Asks neither the checker nor the budget, so it also times a file that the judge refuses.
time_on_gpu() {
  local file=${FILE:-$course/${chosen[0]}.cpp}
  [[ $N ]] || refuse "make time needs N, to say which exercise"
  [[ ${GPU_COMPILE-} ]] || refuse "make time needs a GPU. Without one, make exercise counts the costs"
  [[ -f $file ]] || refuse "'$file' is not a file"
  compile_for_gpu "${chosen[0]}" "$file" || { cat "$work/log" && echo "NOT YET: the file does not compile." && return 1; }
  run_on_gpu "$file" || { echo "NOT YET: $reason" && return 1; }
}

chosen=("${names[@]}") first=${N:-0}
[[ ! $N ]] || chosen=("${names[N]}")
[[ ! $FILE || $FILE == /* ]] || FILE=./$FILE
make_work_folder
mkdir -p "$JUDGE_PROGRESS"
case $1${FILE:+ FILE} in
  'exercise FILE')
    [[ $N ]] || refuse "FILE needs N, to say which exercise it answers"
    judge "${chosen[0]}" "$FILE"
    ;;
  'watch FILE') refuse "make watch follows the files in $course, and takes no FILE" ;;
  exercise) exercise ;;
  watch) watch ;;
  hint*) hint ;;
  list*) list ;;
  time*) time_on_gpu ;;
esac
