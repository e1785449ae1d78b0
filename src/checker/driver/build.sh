# shellcheck shell=bash disable=SC2154  # The variables come from kernelcheck.
# Builds the checker, once, and then the user's program with every access reported to it.

ours=(-DHIP_CPU_OBSERVED -isystem "$src/platform/cpu" -isystem "$src/checker/include")

# The folder's name changes with the sources and the compiler, so nothing in it is ever stale.
tools_folder() {
  local sum
  sum=$({ g++ --version; cat "$src"/checker/*/*.* "$src"/checker/*/*/*.* "$src"/platform/names.h \
    "$src"/platform/cpu/hip/*/*; } | cksum)
  echo "${CHECKER_BUILD_DIR:-${XDG_CACHE_HOME:-${HOME:?}/.cache}/kernelcheck}/${sum// /-}"
}

write_cuda_headers() {
  local cuda hip
  sed -n 's/^#define \(\w*\) \(\w*\)$/#ifndef \2\n#define \2 \1\n#endif/p' "$src/platform/names.h" >"$1/cuda_names.h"
  mkdir "$1/cooperative_groups"
  while read -r cuda hip; do
    [[ $cuda == \#* ]] || printf '#include <%s>\n' cuda_runtime.h "$hip" >"$1/$cuda"
  done <"$src/checker/driver/cuda_headers.txt"
}

# wait_for PID...: fails if any of them did, once all have ended.
wait_for() {
  local pid status=0
  for pid; do wait "$pid" || status=1; done
  return $status
}

build_tools() {
  local new=$tools.$$ compile=(g++ -std=c++17 -I"$src" "${ours[@]}" -DHIP_CPU_BUILDING_CORE -fPIC) jobs=()
  [[ ! -t 2 ]] || echo "kernelcheck: building the checker, which happens once" >&2
  mkdir -p "$new" || return
  leftovers+=("$new")
  "${compile[@]}" -O2 -ftls-model=initial-exec -fno-semantic-interposition -fvisibility-inlines-hidden \
    -c "$src/checker/runtime/checker.cpp" -o "$work/checker.o" &
  jobs+=($!)
  "${compile[@]}" -O1 "$src/checker/rewrite/rewrite.cpp" -o "$new/rewrite" &
  jobs+=($!)
  write_cuda_headers "$new"
  wait_for "${jobs[@]}" || return
  # Bound to its own functions: the program's copies of std:: code are instrumented.
  g++ -shared -Wl,-Bsymbolic-functions "$work/checker.o" -o "$new/libchecker.so" || return
  mv -T "$new" "$tools" 2>/dev/null || [[ -d $tools ]] # Another check may have finished first.
}

# build_object SOURCE OUTPUT FLAG...
build_object() {
  local language=()
  if [[ $1 == *.cu ]]; then language=(-D__CUDACC__ -D__CUDA_ARCH__=900); fi
  local plain=(-std="$standard" -w -fno-show-column -fdiagnostics-plain-output)
  if [[ $1 == *.c ]]; then # Host code only.
    g++ -c "${plain[@]:1}" -gdwarf-4 -fPIE -fno-builtin -fsanitize=thread "${@:3}" -x c "$1" -o "$2"
    return
  fi
  # Preprocessing comes first, so that launches in headers and macros are rewritten too.
  # With the last folders, an edited copy of the sample or a mistake builds anywhere.
  g++ -E "${plain[@]}" -ftrack-macro-expansion=0 "${ours[@]}" -isystem "$tools" "${language[@]}" "${@:3}" \
    -I"$src" -I"$src/support" -I"$src/checker/compat" -I"$src/mistakes" \
    -include kernelcheck/prelude.hpp -x c++ "$1" -o "$2.ii" || return
  "$tools/rewrite" <"$2.ii" >"$2.cpp" || return
  # The sanitizers' instrumentation, without their runtimes. Optimising would lose accesses, and
  # only a struct that is copied by a real call of its constructor is always seen.
  g++ -c "${plain[@]}" -O0 -gdwarf-4 -fPIE -fno-plt -fdata-sections -fstack-clash-protection \
    -fno-builtin -fno-elide-constructors \
    -fsanitize=thread,alignment,bounds-strict,integer-divide-by-zero --param=tsan-distinguish-volatile=1 \
    "${ours[@]}" -include hip/detail/kernel_macro.hpp "$2.cpp" -o "$2"
}

build_program() {
  local i jobs=() objects=() wrapped
  for i in "${!files[@]}"; do
    LC_ALL=C build_object "${files[i]}" "$work/$i.o" "${flags[@]}" 2>"$work/$i.log" &
    jobs+=($!)
    objects+=("$work/$i.o")
  done
  if ! wait_for "${jobs[@]}"; then
    cat "$work"/*.log >"$work/errors"
    explain "$work/errors" >&2
    return 1
  fi
  wrapped=$(nm -D --defined-only "$tools/libchecker.so" | sed -n 's/.* __wrap_/-Wl,--wrap=/p')
  # Sorting keeps the host's variables out of the gaps between those that kernels may touch.
  # shellcheck disable=SC2086
  g++ -pie -pthread -Wl,--sort-section=alignment $wrapped "${objects[@]}" -L"$tools" -lchecker \
    "${libraries[@]}" -o "$work/program" 2>"$work/errors" && return
  sed -n 's/.*\(undefined reference\|multiple definition\|cannot find\)/kernelcheck: \1/p' "$work/errors" | sort -u | head >&2
  return 1
}
