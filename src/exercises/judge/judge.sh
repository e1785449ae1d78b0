#!/usr/bin/env bash
# usage: judge.sh exercise|hint
# Behind `make exercise` and `make hint`, which run it at the top of the checkout and set:
#   N                  the exercise; if empty, the first unsolved one
#   FILE               a file to judge in place of that exercise's own
#   PICTURE            an SVG file in which to draw the costly accesses
#   PROGRESS           the folder that remembers what is solved, and which hints were given
#   CHECKER_BUILD_DIR  the folder for the checker's own build
#   GPU_COMPILE        the compiler line, if there is a GPU
set -euo pipefail

course=src/exercises
seconds=${JUDGE_SECONDS:-10}
names=()
for file in "$course"/judge/[0-9]*.cpp; do names+=("$(basename "$file" .cpp)"); done

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

refuse() {
  echo "error: $1" >&2
  exit 2
}

# An exercise stays solved until its file, or its judge, changes.
fingerprint() { cat "$course/$1.cpp" "$course/judge/$1.cpp" "$course"/judge/*.hpp | cksum; }
solved() { [[ -f $PROGRESS/$1.solved && $(<"$PROGRESS/$1.solved") == "$(fingerprint "$1")" ]]; }
unstarted() { grep -qs TODO "$course/$1.cpp"; }

# Keeps what was printed for the last input, and no more of it than fits a screen or two.
last_input() {
  awk '/^input     / { count = 0 }
       NF && (++count <= 60) { kept[count] = $0 }
       /^NOT YET: / { verdict = $0 }
       END {
         for (i = 1; i <= count && i <= 60; ++i) print kept[i]
         if (count > 60) print "... and " count - 60 " more lines" (verdict ? "\n" verdict : "")
       }'
}

# record LOG COMMAND...
record() {
  local status=0
  "${@:2}" </dev/null 2>&1 | last_input >"$1" || status=$?
  echo "$status" >"$1.status"
}

# accept LOG: succeeds for a pass, and otherwise says why not.
accept() {
  local status
  status=$(<"$1.status")
  if ((status == 0)) && grep -qx 'every input passed' "$1"; then return; fi
  grep -vx 'every input passed' "$1" || true
  if grep -q '^NOT YET: ' "$1"; then return 1; fi
  if grep -q 'undefined.*launch(' "$1"; then
    echo "NOT YET: the judge calls launch(), so keep its name and its parameters as handed out."
    return 1
  fi
  case $status in
    1) echo "NOT YET: the checker found a fault." ;;
    2) echo "NOT YET: the file does not compile." ;;
    4 | 124) echo "NOT YET: it ran out of time. Does every loop end?" ;;
    *) echo "NOT YET: the program crashed, or ended before the judge was done." ;;
  esac
  return 1
}

run_on_gpu() {
  # shellcheck disable=SC2086  # The compiler line is several words.
  $GPU_COMPILE -Isrc "$2" "$course/judge/$1.cpp" -o "$work/program" || return 2
  timeout 60 "$work/program"
}

# judge NAME FILE
judge() {
  local trials=$course/judge/$1.cpp model models picture=${PICTURE-}
  [[ ! $picture || $picture == *.svg ]] || refuse "PICTURE must end in .svg"
  [[ -f $2 ]] || refuse "'$2' is not a file"
  if sed 's|//.*||' "$2" | grep -anE '(hip|cuda)(Memcpy|\w*Malloc)|dynamic_shared/'; then
    echo "NOT YET: your own kernel must do the work, with no copy, allocation or library call."
    return 1
  fi
  [[ -d $CHECKER_BUILD_DIR ]] || echo "The first run also builds the checker, which takes a while." >&2
  read -ra models <<<"sm_90 $(sed -n 's|^// Also judged as: ||p' "$trials" | tr -d '\r')"
  for model in "${models[@]}"; do
    record "$work/$model" bash src/checker/driver/kernelcheck --no-counts --arch "$model" \
      --timeout "$seconds" ${picture:+"--picture=$picture"} "$2" "$trials" &
    picture=
  done
  wait
  for model in "${models[@]}"; do accept "$work/$model" || return; done
  if [[ ${GPU_COMPILE-} ]]; then
    echo "Sound under the checker. Now on the GPU:"
    record "$work/gpu" run_on_gpu "$1" "$2"
    accept "$work/gpu" || return
    grep -E '^(input|speed) ' "$work/gpu"
  fi
  echo "PASSED: right on every input, with no fault, and within the budget."
}

judge_own_file() {
  local before
  echo "Exercise $((10#${1%%_*})) of ${#names[@]}: $course/$1.cpp"
  rm -f "$PROGRESS/$1.solved"
  before=$(fingerprint "$1")
  judge "$1" "$course/$1.cpp" && echo "$before" >"$PROGRESS/$1.solved"
}

show_progress() {
  local name bar='' count=0 next=''
  for name in "${names[@]}"; do
    if solved "$name"; then bar+='#' count=$((count + 1)); else bar+='-' next=${next:-$name}; fi
  done
  echo
  echo "[$bar] $count of ${#names[@]} solved"
  if [[ $1 ]]; then
    echo "Edit $course/$1.cpp, and run make exercise${N:+ N=$N} again. Stuck? make hint${N:+ N=$N}"
  elif [[ $next ]]; then
    echo "Next: $course/$next.cpp"
  else
    echo "That is the whole course. To check a kernel of your own: make check FILE=program.cpp"
  fi
}

# Goes on through the exercises that pass, up to one that fails or has not been started.
exercise() {
  local name passed='' failed=''
  for name in "${chosen[@]}"; do
    if [[ ! $N ]] && solved "$name"; then continue; fi
    if [[ $passed ]] && unstarted "$name"; then break; fi
    judge_own_file "$name" || { failed=$name && break; }
    passed=yes
  done
  show_progress "$failed"
  [[ ! $failed ]]
}

# Each call shows one paragraph more.
give_hint() {
  local given=0
  [[ ! -f $PROGRESS/$1.hints ]] || given=$(<"$PROGRESS/$1.hints")
  echo $((++given)) >"$PROGRESS/$1.hints"
  echo "Hints for $course/$1.cpp"
  tr -d '\r' <"$course/hints/$1.txt" |
    awk -v RS= -v given="$given" -v solution="$course/solutions/$1.cpp" '
      NR <= given { gsub(/\n/, "\n   "); print "\n" NR ". " $0 }
      END { print "\n" (given < NR ? "Ask again for another." : "A finished answer: " solution) }'
}

hint() {
  local name
  for name in "${chosen[@]}"; do
    if [[ $N ]] || ! { solved "$name" || judge_own_file "$name" >/dev/null; }; then
      give_hint "$name"
      return
    fi
  done
  show_progress ''
}

chosen=("${names[@]}")
if [[ $N ]]; then
  if [[ ! $N =~ ^0?[1-9][0-9]?$ ]] || ((10#$N > ${#names[@]})); then
    refuse "N must be a whole number from 1 to ${#names[@]}, not '$N'"
  fi
  chosen=("${names[10#$N - 1]}")
fi
if [[ $1 == exercise && $FILE ]]; then
  [[ $N ]] || refuse "FILE needs N, to say which exercise it answers"
  [[ $FILE == /* ]] || FILE=./$FILE
  judge "${chosen[0]}" "$FILE"
else
  mkdir -p "$PROGRESS"
  if [[ $1 == hint ]]; then hint; else exercise; fi
fi
