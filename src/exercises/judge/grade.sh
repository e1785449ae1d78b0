#!/usr/bin/env bash
# Behind `make grade`, which sets N, DIR and CHECKER_BUILD_DIR. Judges every file in DIR as an
# answer to exercise N, on all cores, and prints CSV. docs/teaching.md describes it.

# shellcheck source=src/exercises/judge/course.sh
source src/exercises/judge/course.sh
export LC_ALL=C PICTURE=''

# A spreadsheet reads "=A1" as a formula and "007" or "3-4" as a number. After a ' it reads text.
cell() {
  local text=$1
  if [[ $text =~ ^[-=+@[:space:]] || ${text,,} == @(true|false) ||
    ($text == *[0-9]* && ! $text =~ \.[A-Za-z]+\.?$) ]]; then
    text=\'$text
  fi
  quoted "$text"
}

quoted() {
  if [[ $1 == *[^A-Za-z0-9./_\ -]* ]]; then printf '"%s"' "${1//\"/\"\"}"; else printf %s "$1"; fi
}

# From what a learner would be shown: the input that failed, and the first line about the cause.
details() {
  tr -cd '[:print:]\n' | awk '
    sub(/^input     /, "") { input = " Input: " $0 "." }
    !cause && (sub(/^(budget|wrong|kernel) +/, "") || /error( #[0-9]+)?: |undefined reference/) {
      sub(/; a \* marks them$/, "")
      sub(/^.*\/answer\.cpp[:(]/, "line ")
      sub(/\)?: (fatal )?error( #[0-9]+)?:/, ":")
      cause = " " toupper(substr($0, 1, 1)) substr($0, 2, 250) "."
    }
    END { print cause substr(input, 1, 120) }'
}

# grade FILE: prints its row. It judges a copy, so the file's own name reaches no compiler.
grade() {
  make_work_folder
  if (($(stat -Lc %s "$DIR/$1") > 1024 * 1024)); then
    verdict='no build' reason="It is larger than 1 MiB, so it is no source file."
  elif cp "$DIR/$1" "$work/answer.cpp" 2>/dev/null; then
    judge_without_gpu "$name" "$work/answer.cpp" >"$work/shown" ||
      reason=$reason$(details <"$work/shown")
  else
    verdict='no build' reason="It cannot be read."
  fi
  reason=$(printf %s "$reason" | tr -cd '[:print:]')
  [[ $reason == @(launch|nvcc)* ]] || reason=${reason^}
  [[ ! $reason =~ ^[^A-Za-z] ]] || reason=\'$reason
  printf '%s,%s,%s\n' "$(cell "$1")" "$verdict" "$(quoted "$reason")"
}

[[ $N && $DIR ]] || refuse "say which exercise, and where the files are: make grade N=3 DIR=submissions"
place=$(place_of_n)
name=${names[place]}
[[ -d $DIR && -r $DIR ]] || refuse "'$DIR' is not a folder that you can read"
[[ $DIR == /* ]] || DIR=./$DIR
mapfile -d '' files < <(find "$DIR/" -mindepth 1 -name '.*' -prune -o -xtype f -printf '%P\0' | sort -z)
((${#files[@]} > 0)) || refuse "'$DIR' holds no file"

make_work_folder
rows=$work
build_trials "$name"
trap 'jobs -p | xargs -r kill 2>/dev/null; wait; exit 130' INT TERM
cores=$(nproc)
for i in "${!files[@]}"; do
  while (($(jobs -pr | wc -l) >= cores)); do wait -n || true; done
  [[ ! -t 2 ]] || printf 'judging %d of %d\r' $((i + 1)) "${#files[@]}" >&2
  grade "${files[i]}" >"$rows/$i" &
done
wait
[[ ! -t 2 ]] || printf '\033[K' >&2

echo file,verdict,reason
for i in "${!files[@]}"; do
  if [[ -s $rows/$i ]]; then cat "$rows/$i"; else echo "$(cell "${files[i]}"),failed,It stopped the judge."; fi
done
