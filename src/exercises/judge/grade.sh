#!/usr/bin/env bash
# Behind `make grade`, which sets N, DIR, STUDENT, EXERCISES, POINTS, GRADESCOPE and
# CHECKER_BUILD_DIR. Judges on all cores, and prints CSV. docs/teaching.md describes it.

# shellcheck source=src/exercises/judge/course.sh
source src/exercises/judge/course.sh
export LC_ALL=C

# Each row of the marks has a place in these three. Its file is empty if none was handed in.
owners=() numbers=() files=()
declare -A points=([passed]=1 [over_budget]=0 [failed]=0 [no_build]=0 [out_of_time]=0 [untouched]=0 [missing]=0)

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
    !cause && (sub(/^(budget|wrong|kernel) +/, "") || /(error|note): |undefined reference/) {
      sub(/; a \* marks them$/, "")
      sub(/^.*\/answer\.cpp:/, "line ")
      sub(/: (fatal error|error|note):/, ":")
      cause = " " toupper(substr($0, 1, 1)) substr($0, 2, 250) "."
    }
    END { print cause substr(input, 1, 120) }'
}

# untouched NUMBER FILE: an editor may have changed its spaces and line endings.
untouched() {
  local handout=$course/${names[$1]}.cpp ignored=$' \t\r\n\xEF\xBB\xBF'
  [[ ! $2 -ef $handout ]] && grep -qs TODO "$handout" "$2" &&
    cmp -s <(tr -d "$ignored" <"$handout") <(tr -d "$ignored" 2>/dev/null <"$2")
}

# grade NUMBER FILE: prints a verdict and a reason, on a line each. It judges a copy, so the file's
# own name reaches no compiler.
grade() {
  make_work_folder
  if (($(stat -Lc %s "$2") > 1024 * 1024)); then
    verdict='no build' reason="It is larger than 1 MiB, so it is no source file."
  elif cp "$2" "$work/answer.cpp" 2>/dev/null; then
    under_checker "${names[$1]}" "$work/answer.cpp" >"$work/shown" || reason=$reason$(details <"$work/shown")
  else
    verdict='no build' reason="It cannot be read."
  fi
  [[ $reason == @(launch|nvcc)* ]] || reason=${reason^}
  printf '%s\n%s\n' "$verdict" "$reason"
}

# Leaves what grade prints for row I in $work/I.
grade_all() {
  local i cores
  cores=$(nproc)
  trap 'jobs -p | xargs -r kill 2>/dev/null; wait; exit 130' INT TERM
  for i in "${!files[@]}"; do
    if [[ ! ${files[i]} ]]; then
      printf 'missing\nNo file has this number in its name.\n' >"$work/$i"
    elif [[ ! $N ]] && untouched "${numbers[i]}" "${files[i]}"; then
      printf 'untouched\nIt is as it was handed out.\n' >"$work/$i"
    else
      build_trials "${names[numbers[i]]}"
      while (($(jobs -pr | wc -l) >= cores)); do wait -n || true; done
      [[ ! -t 2 ]] || printf 'judging %d of %d\r' $((i + 1)) "${#files[@]}" >&2
      grade "${numbers[i]}" "${files[i]}" >"$work/$i" &
    fi
  done
  wait
  [[ ! -t 2 ]] || printf '\033[K' >&2
}

# read_row I: sets $verdict and $reason.
read_row() {
  { read -r verdict && read -r reason; } <"$work/$1" || verdict=failed reason="It stopped the judge."
  reason=$(printf %s "$reason${remarks[$1]-}" | tr -cd '[:print:]')
  reason=${reason# }
  [[ ! $reason =~ ^[^A-Za-z] ]] || reason=\'$reason
}

# files_in FOLDER TEST...: prints the paths within it, in order, but for hidden ones.
files_in() { find "$1/" -mindepth 1 -name '.*' -prune -o "${@:2}" -printf '%P\0' | sort -z; }

grade_one_exercise() {
  local file i
  while IFS= read -rd '' file; do
    [[ ${file,,} == ?(*/)readme?(.txt) || ${file,,} == *.@(md|csv) || $folder/$file -ef /dev/stdout ]] ||
      owners+=("$file") numbers+=("$N") files+=("$folder/$file")
  done < <(files_in "$folder" -xtype f)
  ((${#files[@]} > 0)) || refuse "'$DIR' holds no file"
  grade_all
  echo file,verdict,reason
  for i in "${!files[@]}"; do
    read_row "$i"
    printf '%s,%s,%s\n' "$(cell "${owners[i]}")" "${verdict/over budget/failed}" "$(quoted "$reason")"
  done
}

# add_student NAME FOLDER: adds a row for each exercise.
add_student() {
  local sources file number found handed_out
  mapfile -d '' sources < <(files_in "$2" -type f -regextype egrep -iregex '.*\.(cpp|cc|cu|hip)')
  for number in "${assigned[@]}"; do
    found=() handed_out=''
    for file in "${sources[@]}"; do
      [[ ${file##*/} =~ ^[^0-9]*0*${number}[^0-9] ]] || continue
      # In a copy of the whole course, other files have numbers too.
      [[ /$file != */@(src/lessons|exercises/judge|exercises/solutions|tests/course)/* ]] || continue
      if untouched "$number" "$2/$file"; then
        handed_out=$file
      elif [[ ${file##*/} == "${names[number]}.cpp" ]]; then
        found=("$file" "${found[@]}")
      else
        found+=("$file")
      fi
    done
    ((${#found[@]} < 2)) || remarks[${#files[@]}]=" Of ${#found[@]} files with this number, ${found[0]} was judged."
    file=${found[0]-$handed_out}
    owners+=("$1") numbers+=("$number") files+=("${file:+$2/$file}")
  done
}

read_points_and_exercises() {
  local words word number
  read -ra words <<<"${POINTS//,/ }"
  for word in "${words[@]}"; do
    [[ $word =~ ^([a-z_]+)=((0|[1-9][0-9]*)(\.[0-9]+)?)$ && ${points[${BASH_REMATCH[1]}]-} ]] ||
      refuse "POINTS takes words such as passed=10 or over_budget=0.5, not '$word'"
    points[${BASH_REMATCH[1]}]=${BASH_REMATCH[2]}
  done
  assigned=()
  read -ra words <<<"${EXERCISES//,/ }"
  for word in "${words[@]-1-999999}"; do
    [[ $word =~ ^[0-9]{1,6}(-[0-9]{1,6})?$ ]] || refuse "EXERCISES takes numbers such as 1-13,21, not '$word'"
    for number in "${!names[@]}"; do
      ((number < 10#${word%-*} || number > 10#${word#*-})) || assigned[number]=$number
    done
  done
  ((${#assigned[@]} > 0)) || refuse "no exercise has a number in '$EXERCISES'"
}

print_for_gradescope() {
  local i separator=''
  printf '{"tests": ['
  for i in "${!files[@]}"; do
    read_row "$i"
    printf '%s\n  {"number": "%d", "name": "%s", "score": %s, "max_score": %s, "output": "%s"}' \
      "$separator" "${numbers[i]}" "$(escaped "${names[numbers[i]]}")" "${points[${verdict// /_}]}" \
      "${points[passed]}" "$(escaped "$verdict${reason:+: $reason}")"
    separator=,
  done
  printf '\n]}\n'
}

escaped() { printf %s "$1" | sed 's/["\\]/\\&/g'; }

grade_students() {
  local student i
  read_points_and_exercises
  if [[ $STUDENT ]]; then
    add_student "$(basename "$(realpath "$folder")")" "$folder"
  else
    while IFS= read -rd '' student; do
      add_student "$student" "$folder/$student"
    done < <(files_in "$folder" -xtype d -prune)
    ((${#files[@]} > 0)) || refuse "'$DIR' holds no student's folder. For loose files, name their exercise with N"
  fi
  grade_all
  echo student,exercise,verdict,points,reason
  for i in "${!files[@]}"; do
    read_row "$i"
    printf '%s,%d,%s,%s,%s\n' "$(cell "${owners[i]}")" "${numbers[i]}" "$verdict" "${points[${verdict// /_}]}" "$(quoted "$reason")"
  done
  [[ ! $GRADESCOPE ]] || print_for_gradescope >"$GRADESCOPE"
}

[[ $DIR$STUDENT && ! ($DIR && $STUDENT) ]] ||
  refuse "say where the files are: make grade DIR=class, make grade STUDENT=folder, or make grade N=3 DIR=submissions"
[[ ! $N || ! $STUDENT$EXERCISES$POINTS$GRADESCOPE ]] || refuse "N goes only with DIR. To choose among a student's exercises, use EXERCISES"
[[ ! $GRADESCOPE || $STUDENT ]] || refuse "Gradescope's results are those of one student, so GRADESCOPE needs STUDENT"
[[ ! $GRADESCOPE ]] || { [[ $GRADESCOPE == *.json ]] && : 2>/dev/null >"$GRADESCOPE"; } ||
  refuse "GRADESCOPE must name a .json file that you can write, not '$GRADESCOPE'"
folder=$DIR$STUDENT remarks=()
[[ -d $folder && -r $folder ]] || refuse "'$folder' is not a folder that you can read"
[[ $folder == /* ]] || folder=./$folder
make_work_folder
if [[ $N ]]; then grade_one_exercise; else grade_students; fi
