# shellcheck shell=bash disable=SC2034  # The scripts that read this file use its variables.
# What judge.sh and grade.sh share. make runs them at the top of the checkout.
set -euo pipefail

refuse() {
  echo "error: $1" >&2
  exit 2
}

course=src/exercises
seconds=${JUDGE_SECONDS:-10}
megabytes=${JUDGE_MEGABYTES:-2048}
[[ $seconds =~ ^[0-9]{0,6}(\.[0-9]{1,3})?$ && $seconds == *[1-9]* ]] ||
  refuse "JUDGE_SECONDS must be a positive number, not '$seconds'"
[[ $megabytes =~ ^[1-9][0-9]{0,6}$ ]] ||
  refuse "JUDGE_MEGABYTES must be a positive whole number, not '$megabytes'"
llvm=$(bash src/checker/driver/find_llvm.sh 2>&1) || refuse "$llvm"

names=() # Such as 03_reverse, each under its number.
last=0  # Of the course itself.
for name in "$course"/judge/[0-9]*.cpp; do
  name=${name##*/} number=$((10#${name%%[!0-9]*}))
  [[ ! ${names[number]-} ]] ||
    refuse "${names[number]}.cpp and $name have one number. Number your own exercises from 101"
  names[number]=${name%.cpp}
  ((number > 100)) || last=$number
done

if [[ $N ]]; then
  [[ $N =~ ^[0-9]{1,6}$ && ${names[10#$N]-} ]] ||
    refuse "N must be a whole number from 1 to $last, not '$N'. make list shows the exercises"
  N=$((10#$N))
fi

# shellcheck source=src/exercises/judge/verdict.sh
source "$course/judge/verdict.sh"

# Each process that judges needs a folder of its own, which goes when that process ends.
make_work_folder() {
  work=$(mktemp -d)
  trap 'end_command; rm -rf "$work"' EXIT
}
