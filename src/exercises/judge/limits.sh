# shellcheck shell=bash disable=SC2154,SC2034  # course.sh and its users share these variables.
# Keeps one build and run within limits of time and memory, and ends all that it started.

seconds=${JUDGE_SECONDS:-10}
megabytes=${JUDGE_MEGABYTES:-2048}
build_seconds=30
most_processes=64
[[ $seconds =~ ^[0-9]{0,6}(\.[0-9]{1,3})?$ && $seconds == *[1-9]* ]] ||
  refuse "JUDGE_SECONDS must be a positive number, not '$seconds'"
[[ $megabytes =~ ^[1-9][0-9]{0,6}$ ]] ||
  refuse "JUDGE_MEGABYTES must be a positive whole number, not '$megabytes'"

session='' # Holds every process of the command that is running.

# Prints the pages of memory that the session holds, and then the ids of its processes.
survey_session() {
  { cat /proc/[0-9]*/stat 2>/dev/null || true; } | awk -v session="$session" '
    { id = $1; sub(/^.*\) /, "") }
    $4 == session && $1 != "Z" { pages += $22; ids = ids " " id }
    END { printf "%d%s\n", pages, ids }'
}

end_session() {
  local survey
  [[ $session ]] || return 0
  kill -KILL -- "-$session" 2>/dev/null || true
  read -ra survey < <(survey_session)
  ((${#survey[@]} == 1)) || kill -KILL "${survey[@]:1}" 2>/dev/null || true
  session=''
}

# watch_session BUILD_SECONDS RUN_SECONDS STARTED: the program creates the file STARTED first thing.
watch_session() {
  local deadline=$((SECONDS + $1)) running='' most_pages survey broken=''
  most_pages=$((megabytes * 1024 * 1024 / $(getconf PAGESIZE)))
  until [[ $broken ]]; do
    sleep 0.2
    read -ra survey < <(survey_session)
    ((${#survey[@]} > 1)) || [[ -d /proc/$session ]] || return 0
    # The checker stops a program by itself, and says where it was. Give it time to.
    if [[ ! $running && -e $3 ]]; then running=yes deadline=$((SECONDS + 10#0${2%.*} + 3)); fi
    ((SECONDS <= deadline)) || broken='time'
    ((survey[0] <= most_pages)) || broken=memory
    ((${#survey[@]} <= most_processes)) || broken=processes
  done
  echo "$broken" >"$work/limit.$session"
  end_session
}

# limited BUILD_SECONDS RUN_SECONDS STARTED COMMAND...
# Sets $status to the command's exit status, or to the limit that ended it: time, memory or processes.
limited() {
  local limit
  (
    ulimit -c 0
    ulimit -f $((256 * 1024)) 2>/dev/null || true # KiB in one file, unless the limit is lower already.
    TMPDIR=$work exec setsid "${@:4}"
  ) <&0 &
  session=$! limit=$work/limit.$!
  watch_session "${@:1:3}" >/dev/null 2>&1 &
  status=0
  wait "$session" 2>/dev/null || status=$?
  end_session
  [[ ! -f $limit ]] || status=$(<"$limit")
}
