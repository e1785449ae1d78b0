# shellcheck shell=bash disable=SC2154,SC2034  # course.sh and its users share these variables.
# Judges one file. Each step prints what a learner needs to see. One that fails sets:
#   verdict  failed, no build or out of time
#   reason   one sentence

read -ra folders <<<"$COURSE_FOLDERS"

fail() {
  verdict=$1 reason=$2
  return 1
}

# Keeps what was printed for the last input, and no more of it than fits a screen or two. Lines that
# look like a verdict are the answer's own, and are dropped. The build's notes are kept apart.
last_input() {
  cut -b -1000 | awk '
    !running && /: note: / { print > (ENVIRON["TMPDIR"] "/notes"); next }
    /^input     / { count = 0; running = 1 }
    NF && !/PASSED|^NOT YET/ && (++count <= 60) { kept[count] = $0 }
    END {
      for (i = 1; i <= count && i <= 60; ++i) print kept[i]
      if (count > 60) print "... and " count - 60 " more lines"
    }'
}
export -f last_input

# try RUN_SECONDS FILE COMMAND...: the command builds FILE with the judge, and runs the two.
# It exits as kernelcheck does. Only the judge knows the password; verdict.hpp says why.
try() {
  local password sent=''
  password=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
  rm -f "$work/sent" "$work/notes"
  # shellcheck disable=SC2016  # The inner shell expands these.
  JUDGE_VERDICT=$work/sent JUDGE_ANSWER=$2 limited "$build_seconds" "$1" "$work/sent" \
    bash -o pipefail -c '"$@" 2>&1 | last_input' bash "${@:3}" < <(printf %s "$password") >"$work/log"
  [[ ! -f $work/sent ]] || sent=$(head -n 1 "$work/sent" | head -c 200 | tr -d '\0')
  [[ $status != 0 || $sent != "$password" ]] || return 0
  cat "$work/log"
  explain_failure "${sent/$password/}"
}

# explain_failure SENT: from $status, and from the reason that the judge sent if it got so far.
explain_failure() {
  local stopped=failed
  [[ -e $work/sent ]] || stopped='no build'
  if [[ $1 ]]; then
    fail failed "$1"
  elif [[ $status == @(4|124|time) ]]; then
    fail 'out of time' "it ran out of time. Does every loop end?"
  elif [[ $status == memory ]]; then
    fail "$stopped" "it needs more than $megabytes MiB of memory."
  elif [[ $status == processes ]]; then
    fail "$stopped" "it starts too many processes."
  elif [[ $status == 2 ]] && grep -aq 'undefined.*launch(' "$work/log"; then
    fail "$stopped" "the judge calls launch(), so keep its name and its parameters as handed out."
  elif [[ $status == 2 && $stopped == 'no build' ]]; then
    fail 'no build' "the file does not compile."
  elif [[ $status == 1 ]]; then
    fail failed "the checker found a fault."
  else
    fail failed "the program crashed, or ended before the judge was done."
  fi
}

# Changes whenever the checker must be built again.
checker_version() {
  { bash src/checker/driver/find_llvm.sh && find src/checker src/platform -type f -exec cksum {} + | sort; } | cksum | tr ' ' -
}

# Prints the GPUs as which exercise NAME is judged.
models_of() { echo sm_90 "$(sed -n 's|^// Also judged as: ||p' "$course/judge/$1.cpp" | tr -d '\r')"; }

# build_trials NAME: compiles the judge's part once, to $trials.MODEL.o, outside any answer's limits.
build_trials() {
  local folder model
  folder=$CHECKER_BUILD_DIR/judge-$(checker_version)
  [[ -d $folder ]] ||
    echo "Building the checker, which runs your kernels on the CPU. That happens once, and takes up to a minute." >&2
  trials=$folder/$(cat "$course/judge/$1.cpp" "$course"/judge/*.hpp src/support/*.hpp | cksum | tr ' ' -)
  [[ $trials == /* ]] || trials=./$trials
  for model in $(models_of "$1"); do
    [[ ! -f $trials.$model.o ]] || continue
    bash src/checker/driver/kernelcheck-cc "${folders[@]}" -arch "$model" -c "$course/judge/$1.cpp" -o "$work/trials.o" >&2 &&
      mkdir -p "$folder" && cp "$work/trials.o" "$trials.$$" && mv "$trials.$$" "$trials.$model.o" && continue
    refuse "cannot build the judge of $course/$1.cpp"
  done
}

# The checker makes a note of what only one of the two GPU compilers takes.
without_notes() {
  [[ -s $work/notes ]] || return 0
  head -n 5 "$work/notes"
  fail 'no build' "it is right on the CPU, but nvcc or hipcc would not compile it."
}

# under_checker NAME FILE: after build_trials.
under_checker() {
  local model picture=${PICTURE-}
  for model in $(models_of "$1"); do
    try "$seconds" "$2" bash src/checker/driver/kernelcheck "${folders[@]}" --no-counts --arch "$model" --timeout "$seconds" \
      ${picture:+"--picture=$picture"} -Dmain=main_of_the_answer "$trials.$model.o" "$2" || return
    without_notes || return
    picture=
  done
}

# compile_with COMPILER FILE: prints the compiler's errors, and makes no program.
compile_with() {
  local flags=(-std=c++17 -w -Isrc -Isrc/support)
  case $1 in
    nvcc) flags+=(-x cu -Isrc/platform/nvidia -cuda -o "$TMPDIR/nvcc.ii") ;;
    hipcc) flags+=(-x hip --offload-arch=gfx90a -fsyntax-only -ferror-limit=0 -fno-spell-checking) ;;
  esac
  # Old releases of ROCm lack __syncwarp and the _sync calls, which is not the answer's fault.
  LC_ALL=C "$1" "${flags[@]}" "$2" 2>&1 | grep -aE '(^|: )(fatal )?error( #[0-9]+)?: ' |
    grep -avE "undeclared identifier '__(syncwarp|activemask|\w+_sync)'" | head -n 5
}
export -f compile_with

# The checker refuses what it knows that nvcc or hipcc would. Where they are installed, they are
# asked too. One that cannot even compile an empty program is not.
under_gpu_compilers() {
  local compiler compilers=()
  for compiler in nvcc hipcc; do
    if command -v $compiler >/dev/null; then compilers+=("$compiler"); fi
  done
  ((${#compilers[@]} > 0)) || return 0
  # shellcheck disable=SC2016  # The inner shell expands these.
  limited "$build_seconds" 0 '' bash -c \
    'for compiler; do compile_with "$compiler" "$0" >"$TMPDIR/$compiler.log" & done; wait' \
    "$1" "${compilers[@]}" </dev/null
  [[ $status == 0 ]] || fail 'no build' "nvcc or hipcc needs too much $status for it." || return
  echo '#include <hip/hip_runtime.h>' >"$work/empty.cpp"
  for compiler in "${compilers[@]}"; do
    if [[ -s $work/$compiler.log && ! $(TMPDIR=$work compile_with "$compiler" "$work/empty.cpp") ]]; then
      cat "$work/$compiler.log"
      fail 'no build' "it is right on the CPU, but $compiler does not compile it." || return
    fi
  done
}

# on_gpu NAME FILE
on_gpu() {
  local build_seconds=120 megabytes=$((megabytes + 16384)) # The large inputs are the judge's own.
  # shellcheck disable=SC2016  # The inner shell expands these. The compiler line is several words.
  try 60 "$2" bash -c '$GPU_COMPILE -w -Isrc -Isrc/support -Dmain=main_of_the_answer "$@" -o "$0" </dev/null || exit 2
    "$0" || exit 3' "$work/program" "$course/judge/$1.cpp" "$2" || return
  grep -aE '^(input|time|speed) ' "$work/log"
}

# judge_without_gpu NAME FILE
judge_without_gpu() {
  verdict=passed reason=''
  under_checker "$1" "$2" && under_gpu_compilers "$2"
}
