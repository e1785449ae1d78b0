# shellcheck shell=bash disable=SC2154  # The variables come from the commands.
# Builds the checker's library and its rewriter, once.

ours=(-DHIP_CPU_OBSERVED -isystem "$src/platform/cpu" -isystem "$src/checker/include")

refuse() {
  printf 'kernelcheck: %s\n' "$1" >&2
  exit 2
}

# wait_for PID...: fails if any of them did, once all have ended.
wait_for() {
  local pid status=0
  for pid; do wait "$pid" || status=1; done
  return $status
}

# The folder's name changes with the sources and the compiler, so nothing in it is ever stale.
tools_folder() {
  local sum
  sum=$({ g++ --version; cat "$src"/checker/*/*.* "$src"/checker/include/kernelcheck/* \
    "$src"/platform/names.h "$src"/platform/cpu/hip/*/*; } | cksum)
  echo "${CHECKER_BUILD_DIR:-${XDG_CACHE_HOME:-${HOME:?}/.cache}/kernelcheck}/${sum// /-}"
}

write_cuda_headers() {
  local name included
  sed -n 's/^#define \(\w*\) \(\w*\)$/#ifndef \2\n#define \2 \1\n#endif/p' "$src/platform/names.h" >"$1/cuda_names.h"
  while read -r name included; do
    [[ $name != \#* ]] || continue
    mkdir -p "$(dirname "$1/$name")"
    # shellcheck disable=SC2086  # One word for each header.
    printf '#include <%s>\n' $included >"$1/$name"
  done <"$src/checker/driver/cuda_headers.txt"
}

# compile_together OBJECT LEVEL NAME...: as one translation unit, which is much faster.
compile_together() {
  printf '#include <%s.cpp>\n' "${@:3}" | g++ -std=c++17 "$2" -fPIC -ftls-model=initial-exec \
    -fno-semantic-interposition -fvisibility-inlines-hidden -fno-plt "${ours[@]}" -DHIP_CPU_BUILDING_CORE \
    -I"$src/checker/runtime" -c -x c++ - -o "$work/$1"
}

# Only what runs for each access is worth optimising.
build_tools() {
  local new=$tools.$$ jobs=()
  [[ ! -t 2 ]] || echo "kernelcheck: building the checker, which happens once" >&2
  mkdir -p "$new" || return
  leftovers+=("$new")
  compile_together hot.o -O2 blocks workers host_hooks &
  jobs+=($!)
  compile_together cold.o -O0 calls debugger ending launches memory program run settings signals &
  jobs+=($!)
  g++ -std=c++17 -O1 "${ours[@]}" "$src/checker/rewrite/rewrite.cpp" -o "$new/rewrite" &
  jobs+=($!)
  write_cuda_headers "$new"
  wait_for "${jobs[@]}" || return
  # Bound to its own functions: the program's copies of std:: code call hooks.
  g++ -shared -Wl,-Bsymbolic-functions,-soname,libchecker.so "$work"/{hot,cold}.o -o "$new/libchecker.so" || return
  mv -T "$new" "$tools" 2>/dev/null || [[ -d $tools ]] # Another check may have finished first.
}

clean_up() {
  local jobs
  jobs=$(jobs -p)
  # shellcheck disable=SC2086  # One word for each job.
  [[ -z $jobs ]] || kill $jobs 2>/dev/null || true
  rm -rf "$work" "${leftovers[@]}"
}

prepare_tools() {
  local tool
  for tool in g++ as ld addr2line; do
    command -v $tool >/dev/null || refuse "it needs g++ and binutils, and finds no $tool"
  done
  leftovers=()
  work=$(mktemp -d)
  trap clean_up EXIT
  tools=$(tools_folder)
  [[ $tools == /* ]] || tools=$PWD/$tools
  # The jobs of a parallel build all get here at once, and only the first does the work.
  [[ -d $tools ]] || { mkdir -p "${tools%/*}" && { flock 9; [[ -d $tools ]] || build_tools; } 9<"${tools%/*}"; } ||
    refuse "cannot build the checker in '$tools'. CHECKER_BUILD_DIR names another folder"
}
