# shellcheck shell=bash disable=SC2034  # The scripts that read this file use its variables.
# What judge.sh and grade.sh share. make runs them at the top of the checkout.
set -euo pipefail

course=src/exercises
names=() # Such as 03_reverse.
for file in "$course"/judge/[0-9]*.cpp; do names+=("$(basename "$file" .cpp)"); done

refuse() {
  echo "error: $1" >&2
  exit 2
}

missing=$(bash src/checker/driver/find_llvm.sh 2>&1) || refuse "$missing"

number_of() { echo $((10#${1%%_*})); }

# Prints where exercise N stands in the list of names.
place_of_n() {
  local place
  for place in "${!names[@]}"; do
    if [[ ${N#0} == "$(number_of "${names[place]}")" ]]; then
      echo "$place"
      return
    fi
  done
  refuse "N must be a whole number from 1 to $(number_of "${names[-1]}"), not '$N'"
}

# shellcheck source=src/exercises/judge/limits.sh
source "$course/judge/limits.sh"
# shellcheck source=src/exercises/judge/verdict.sh
source "$course/judge/verdict.sh"

# Each process that judges needs a folder of its own, which goes when that process ends.
make_work_folder() {
  work=$(mktemp -d)
  trap 'end_session; rm -rf "$work"' EXIT
}
