# shellcheck shell=bash disable=SC2154  # course.sh and verdict.sh set these variables.
# A learner's verdict: its costs, its run on a GPU and its replay, and the memory of it.

# show_costs NAME FILE: after a pass. The solution's are worked out once, if it was handed out.
show_costs() {
  local solution=$course/solutions/$1.cpp known=/dev/null
  if [[ -f $solution ]]; then
    known=$trials.$(cksum <"$solution" | tr ' ' -).costs
    if cmp -s "$2" "$solution"; then cp "$work/costs" "$known"; fi
    [[ -f $known ]] || (make_work_folder && replay='' under_checker "$1" "$solution" && cp "$work/costs" "$known") >/dev/null
  fi
  awk -F '\t' -v known="$known" '
    { solution = ""; if ((getline row <known) > 0) { split(row, theirs); solution = NR == 1 ? "known" : theirs[2] } }
    NR == 1 { printf "costs     for %s\n%42s%s\n", $1, "yours", solution == "" ? "" : "  solution" }
    NR > 1 { printf "%-32s%10d%s\n", "          " $1, $2, solution == "" ? "" : sprintf("%10d", solution) }' "$work/costs"
  [[ ! -f $solution ]] || echo "solution  $solution"
}

# judge_afresh NAME FILE: fails if the verdict may be another next time, as on a busy machine.
judge_afresh() {
  local lasting=true
  build_trials "$1"
  rm -f "$replay" "$work/headers"
  if under_checker "$1" "$2" ${PICTURE:+"--picture=$PICTURE"}; then
    show_costs "$1" "$2"
    if [[ ${GPU_COMPILE-} ]] && echo "Sound under the checker. Now on the GPU:" >&2 && compile_for_gpu "$1" "$2"; then
      run_on_gpu "$2" || lasting=false
    elif [[ ${GPU_COMPILE-} ]]; then
      echo "gpu       not run, since it does not build for this GPU. make time N=$((10#${1%%_*})) shows why"
    fi
  fi
  [[ ! -f $replay ]] || echo "replay    $replay"
  if [[ $verdict == passed ]]; then
    echo "PASSED: right on every input, with no fault, and within the budget."
  else
    echo "NOT YET: $reason"
  fi
  [[ $verdict != @(out of time|no build) ]] && $lasting
}

# Prints the checksums of the files that the compiler read, unless one was saved meanwhile.
sums_of_sources() {
  local words files=()
  # shellcheck disable=SC2162  # The rules for make use backslashes just as read does.
  while read -a words; do
    files+=("${words[@]:1}")
  done <"$work/headers"
  sha256sum -- "${files[@]}" && [[ ! $(realpath -z -- "${files[@]}" | xargs -0 -I{} find {} -newer "$work/began") ]]
}

# judge NAME FILE: each exercise's last verdict is remembered, until something that it rests on changes.
judge() {
  local memory=$JUDGE_PROGRESS/$1 replay=$JUDGE_PROGRESS/$1.html key
  [[ ! $PICTURE || $PICTURE == *.svg ]] || refuse "PICTURE must end in .svg"
  [[ -f $2 ]] || refuse "'$2' is not a file"
  key=$(cat - "$course/judge/$1.cpp" "$course"/judge/*.{hpp,sh,txt} src/support/*.hpp \
    <<<"$2 $seconds $megabytes ${GPU_COMPILE-} $checker_version" | sha256sum)
  if [[ $PICTURE || ! -f $memory.sums || $(head -n 1 "$memory.sums") != "$key" ]] ||
    ! tail -n +2 "$memory.sums" | sha256sum --check --status 2>/dev/null; then
    rm -f "$memory.sums"
    touch "$work/began"
    if judge_afresh "$1" "$2" >"$work/shown" && { echo "$key" && sums_of_sources; } >"$work/sums" 2>/dev/null; then
      [[ ! -f $replay ]] || sha256sum -- "$replay" >>"$work/sums"
      cp "$work/shown" "$memory.verdict" && cp "$work/sums" "$memory.sums"
    fi
  else
    cp "$memory.verdict" "$work/shown"
  fi
  cat "$work/shown"
  [[ $(tail -n 1 "$work/shown") == PASSED:* ]]
}
