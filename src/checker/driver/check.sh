#!/usr/bin/env bash
# usage: check.sh PROGRAM.cpp [ARGUMENT...]
# Builds a one-file HIP program with every memory access reported to the checker, and runs it.
set -euo pipefail

here=$(cd "$(dirname "$0")/../instrument" && pwd)
src=$(cd "$here/../.." && pwd)
tools=${CHECKER_BUILD_DIR:-$src/../build-make/checker}
program=${1-}
if [[ ! -f $program ]]; then
  echo "error: '$program' is not a file. Name a HIP program: make check FILE=program.cpp" >&2
  exit 2
fi
[[ $program != [-@]* ]] || program=./$program
shift

work=$(mktemp -d)
trap 'wait; rm -rf "$work"' EXIT
# With the last three folders, an edited copy of the sample or a mistake builds anywhere.
compile=(g++ -std=c++17 -I"$here" -I"$here/../analyses" -I"$src/platform/cpu" -I"$src" -I"$src/support" -I"$src/support/released" -I"$src/mistakes")

# build_tool OUTPUT SOURCE [FLAG...]
build_tool() {
  if [[ ! -e $tools/$1 || -n $(find "$here/.." "$src/platform/cpu" -type f -newer "$tools/$1") ]]; then
    "${compile[@]}" "$here/$2" "${@:3}" -o "$tools/$1.$$"
    mv "$tools/$1.$$" "$tools/$1" # In one step, since other checks may be running.
  fi
}

# A library bound to its own functions: the program's copies of std:: code are instrumented.
mkdir -p "$tools"
build_tool libchecker.so entry_points.cpp -O1 -shared -fPIC -ftls-model=initial-exec \
  -Wl,-Bsymbolic-functions &
library_build=$!

# Preprocessing comes first, so that launches in headers and macros are rewritten too.
build_tool rewrite ../driver/rewrite.cpp
"${compile[@]}" -E -ftrack-macro-expansion=0 -include hip/hip_runtime.h -x c++ "$program" |
  "$tools/rewrite" >"$work/program.cpp"

# The sanitizers' instrumentation, without their runtimes. Optimising would lose accesses.
"${compile[@]}" -c -O0 -gdwarf-4 -fsanitize=thread,alignment -fno-builtin -fno-extern-tls-init \
  -fno-pie -include hip/detail/kernel_macro.hpp "$work/program.cpp" -o "$work/program.o"

# Each `extern __shared__` array is an undefined thread-local symbol; so are some of std's.
readelf -sW "$work/program.o" | awk '$4 == "TLS" && $7 == "UND" && $8 !~ /^_ZSt/ { print $8 }' |
  while read -r array; do
    objcopy --redefine-sym "$array=checker_dynamic_shared" "$work/program.o"
  done
objcopy --redefine-sym={memcpy=checker_memcpy,memmove=checker_memmove,memset=checker_memset} \
  "$work/program.o"

wait "$library_build"

# norelro: the loader cannot protect a segment whose thread-local data is so widely aligned.
"${compile[@]}" -no-pie -Wl,-z,norelro -pthread "$work/program.o" "$here/dynamic_buffer.cpp" \
  -L"$tools" -lchecker -o "$work/program"
LD_LIBRARY_PATH=$tools${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} "$work/program" "$@"
