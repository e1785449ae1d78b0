# shellcheck shell=bash disable=SC2154  # The variables come from kernelcheck.
# Boils the compiler's messages down to the user's own lines.

# refusal MESSAGE: prints the out-of-scope feature that the message is about, if there is one.
refusal() {
  local feature pattern
  if [[ $1 =~ cannot\ model\ ([^\"]*) ]]; then
    echo "${BASH_REMATCH[1]}"
    return
  fi
  while IFS=: read -r feature pattern; do
    if [[ $feature != \#* && $1 =~ ${pattern# } ]]; then
      echo "${feature//\\1/${BASH_REMATCH[1]-}}"
      return
    fi
  done <"${BASH_SOURCE[0]%/*}/refusals.txt"
}

is_users() {
  [[ $1 != "$src"/@(platform|checker)/* && $1 != "$tools"/* && $1 != /usr/* && $1 != */include/c++/* && $1 != \<* ]]
}

# explain LOG: an error inside our headers is shown at the last line of the user's that led to it.
explain() {
  local line file='' number='' previous='' message feature shown=0 errors=()
  local include='^(In file included| +) from (.+):([0-9]+)[,:]$'
  local place='^(.+):([0-9]+): +(required|error: |fatal error: )(.*)$'
  while IFS= read -r line; do
    if [[ $line =~ $include ]]; then
      if is_users "${BASH_REMATCH[2]}"; then file=${BASH_REMATCH[2]} number=${BASH_REMATCH[3]}; fi
    elif [[ $line =~ $place ]]; then
      if is_users "${BASH_REMATCH[1]}"; then file=${BASH_REMATCH[1]} number=${BASH_REMATCH[2]}; fi
      [[ ${BASH_REMATCH[3]} != required && -n $file ]] || continue
      message=${BASH_REMATCH[4]}
      feature=$(refusal "${message%%; did you mean*}")
      if [[ -n $feature ]]; then
        [[ $message != *": No such file"* ]] || feature+=" (<${message%%: No such file*}>)"
        printf '%s:%s: error: the checker cannot model %s\n' "$file" "$number" "$feature"
        return
      fi
      [[ $previous == "$file:$number" ]] || errors+=("$file" "$number" "$message")
      previous=$file:$number
    fi
  done <"$1"
  ((${#errors[@]} > 0)) || head -n 20 "$1"
  for ((; shown < ${#errors[@]} && shown < 15; shown += 3)); do
    printf '%s:%s: error: %s\n' "${errors[@]:shown:3}"
    if [[ -f ${errors[shown]} ]]; then sed -n "${errors[shown + 1]}s/^[[:space:]]*/  /p" <"${errors[shown]}"; fi
  done
}

# explain_link LOG: a name that only a device side lacks is a host function's.
explain_link() {
  local line name shown=()
  local device_side='^(.*: )?([^:]+:[0-9]+): undefined reference to `(.*)\.watched'
  while IFS= read -r line; do
    if [[ $line =~ $device_side ]]; then
      name=$(c++filt -p "${BASH_REMATCH[3]}")
      shown+=("${BASH_REMATCH[2]#"$PWD"/}: error: a kernel uses $name, which no file defines for the device")
    elif [[ $line =~ (undefined\ reference|multiple\ definition|cannot\ find).* ]]; then
      shown+=("kernelcheck: ${BASH_REMATCH[0]}")
    fi
  done <"$1"
  if ((${#shown[@]} > 0)); then printf '%s\n' "${shown[@]}" | sort -u | head; else head "$1"; fi
}
