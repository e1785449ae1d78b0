# shellcheck shell=bash disable=SC2154,SC2034  # course.sh and its users share these variables.
# Judges one file. Each step prints what a learner needs to see. One that fails sets:
#   verdict  over budget, failed, no build or out of time
#   reason   one sentence

read -ra folders <<<"$COURSE_FOLDERS"
checker_version=$({ echo "$llvm" && find src/{checker,platform} -type f -exec cksum {} + | sort; } | cksum)
group='' # Holds every process of the command that is running.

fail() {
  verdict=$1 reason=$2
  return 1
}

end_command() {
  [[ ! $group ]] || kill -KILL -- "-$group" 2>/dev/null || true
  group=''
}

# Keeps what was printed for the last input, and no more of it than fits a screen or two. Lines that
# look like a verdict are the answer's own, and are dropped.
last_input() {
  cut -b -1000 | awk '
    /^input     / { count = 0 }
    NF && !/PASSED|^NOT YET/ && (++count <= 60) { kept[count] = $0 }
    END {
      for (i = 1; i <= count && i <= 60; ++i) print kept[i]
      if (count > 60) print "... and " count - 60 " more lines"
    }'
}
export -f last_input

# limited SECONDS MEGABYTES COMMAND...: sets $status, which is 137 if the time ran out, and leaves
# what the command printed in $work/log. Whatever it started ends with it.
limited() {
  (
    # The limit on threads counts all of this user's. A limit that is lower already stays.
    IFS='/ ' read -r _ _ _ _ threads _ </proc/loadavg
    for limit in c=0 f=$((256 * 1024)) u=$((threads + 1024)) d=$(($2 * 1024)); do
      ulimit "-${limit%=*}" "${limit#*=}" 2>/dev/null || true
    done
    TMPDIR=$work exec timeout -s KILL "$1" bash -o pipefail -c '"$@" 2>&1 | last_input' bash "${@:3}"
  ) <&0 >"$work/log" &
  group=$! status=0
  wait "$group" 2>/dev/null || status=$?
  end_command
}

# run_trials SECONDS MEGABYTES FILE COMMAND...: the command runs FILE with its judge, and exits as
# kernelcheck does. Only the judge knows the password; verdict.hpp says why.
run_trials() {
  local password sent
  password=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
  : >"$work/sent"
  JUDGE_VERDICT=$work/sent JUDGE_ANSWER=$3 limited "$1" "$2" "${@:4}" < <(printf %s "$password")
  sent=$(head -n 1 "$work/sent" | head -c 200 | tr -d '\0')
  [[ $status != 0 || $sent != "$password" ]] || return 0
  sent=${sent/$password/}
  if [[ $sent == *'the budget is not met.' ]]; then
    fail 'over budget' "$sent"
  elif [[ $sent ]]; then
    fail failed "$sent"
  elif [[ $status == 4 ]] && grep -aq ': out of memory: ' "$work/log"; then
    fail failed "it needs more than $2 MiB of memory."
  elif [[ $status == @(4|137) ]]; then
    fail 'out of time' "it ran out of time. Does every loop end?"
  elif [[ $status == 2 ]] && grep -aq 'undefined.*launch(' "$work/log"; then
    fail 'no build' "the judge calls launch(), so keep its name and its parameters as handed out."
  elif [[ $status == 2 ]]; then
    fail 'no build' "the file does not compile."
  elif [[ $status == 1 ]]; then
    fail failed "the checker found a fault."
  elif [[ $status == 5 ]]; then
    fail failed "the checker cannot tell whether it is sound."
  else
    fail failed "the program crashed, or ended before the judge was done."
  fi
}

# setting NAME KEY: what follows "// KEY: " in the judge of that exercise.
setting() { sed -n "s|^// $2: ||p" "$course/judge/$1.cpp" | tr -d '\r'; }

# build_trials NAME: compiles the judge's part once, outside any answer's limits. Sets $models to
# the GPUs as which the exercise is judged, and $trials so that each one's object is $trials.MODEL.o.
build_trials() {
  local folder=$CHECKER_BUILD_DIR/judge-${checker_version// /-} model
  [[ $folder == /* ]] || folder=./$folder
  [[ -d $folder ]] ||
    echo "Building the checker, which runs your kernels on the CPU. That happens once, and takes up to a minute." >&2
  trials=$folder/$(cat "$course/judge/$1.cpp" "$course"/judge/*.hpp src/support/*.hpp | cksum | tr ' ' -)
  models=$(setting "$1" 'Judged only as')
  models="${models:-sm_90} $(setting "$1" 'Also judged as')"
  for model in $models; do
    [[ ! -f $trials.$model.o ]] || continue
    bash src/checker/driver/kernelcheck-cc "${folders[@]}" -arch "$model" -x hip -c "$course/judge/$1.cpp" -o "$work/trials.o" >&2 &&
      mkdir -p "$folder" && cp "$work/trials.o" "$trials.$$" && mv "$trials.$$" "$trials.$model.o" && continue
    refuse "cannot build the judge of $course/$1.cpp"
  done
}

# compile_answer MODEL FILE: the checker makes a note of what only one of the GPU compilers takes.
compile_answer() {
  local language=hip
  [[ $2 != *.cu ]] || language=cu
  limited $((10#0${seconds%.*} + 20)) "$megabytes" bash src/checker/driver/kernelcheck-cc "${folders[@]}" -arch "$1" -x $language \
    -Dmain=main_of_the_answer -MMD -MF "$work/headers" -c "$2" -o "$work/answer.o" </dev/null
  if [[ $status == 137 ]]; then
    fail 'out of time' "it takes too long to compile."
  elif [[ $status != 0 ]]; then
    fail 'no build' "the file does not compile."
  elif grep -aq ': note: ' "$work/log"; then
    fail 'no build' "nvcc or hipcc would not compile it."
  fi
}

# within_budget NAME FILE...: in each file, replaces the checker's remedies that the budget forbids.
within_budget() {
  local exercises remedy instead
  while IFS='|' read -r exercises remedy instead; do
    [[ " $exercises " != *" $((10#${1%%_*})) "* ]] || sed -i "s|$remedy|${instead%$'\r'}|" "${@:2}" 2>/dev/null || true
  done <"$course/judge/remedies.txt"
}

# under_checker NAME FILE [OPTION...]: after build_trials. The options go to the first model's run.
# A pass leaves its costs in $work/costs. If $replay names a file, it gets the run that decided.
under_checker() {
  local name=$1 file=$2 model page=${replay:+$work/replay.html}
  shift 2
  verdict=passed reason=''
  rm -f "$work/costs"
  for model in $models; do
    compile_answer "$model" "$file" || { cat "$work/log" && return 1; }
    # The checker stops a program by itself, and says where it was. Give it time to.
    run_trials $((10#0${seconds%.*} + 5)) "$megabytes" "$file" bash src/checker/driver/kernelcheck --no-counts \
      --arch "$model" --timeout "$seconds" ${page:+"--replay=$page"} "$@" "$trials.$model.o" "$work/answer.o" ||
      within_budget "$name" "$work/log" ${page:+"$page"}
    if [[ $verdict != passed || ! -f $work/costs ]]; then
      [[ ! -s $page ]] || mv "$page" "$replay"
      tail -n +2 "$work/sent" >"$work/costs"
    fi
    [[ $verdict == passed ]] || { cat "$work/log" && return 1; }
    set --
  done
}

# The large inputs are the judge's own, and a GPU's runtime reserves a great deal.
gpu_megabytes=$((1 << 24))

# compile_for_gpu NAME FILE
compile_for_gpu() {
  local command libraries=()
  read -ra command <<<"$GPU_COMPILE"
  if [[ ${command[0]} == nvcc ]] && grep -qE '(products|ring).hpp' "$course/judge/$1.cpp"; then libraries=(-lcublas); fi
  limited 120 $gpu_megabytes "${command[@]}" -w -Isrc -Isrc/support -Dmain=main_of_the_answer \
    "$course/judge/$1.cpp" "$2" -o "$work/program" "${libraries[@]}" </dev/null
  [[ $status == 0 ]]
}

# run_on_gpu FILE: after compile_for_gpu.
run_on_gpu() {
  # shellcheck disable=SC2016  # The inner shell expands it.
  run_trials 60 $gpu_megabytes "$1" bash -c '"$0" || exit 3' "$work/program" || { cat "$work/log" && return 1; }
  grep -aE '^(input|time|speed) ' "$work/log"
}
