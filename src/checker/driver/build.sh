# shellcheck shell=bash disable=SC2034,SC2154  # The variables come from the commands.
# Compiles each file as a GPU compiler does, once for each side, and links the program.

# The host's code is optimised, and its hooks only look for the GPU's memory.
host_flags=(-O1 -fsanitize=thread --param=tsan-instrument-func-entry-exit=0)
[[ $HOSTTYPE != x86_64 ]] || host_flags+=(-mstringop-strategy=libcall) # No hook sees an inlined copy.
# The sanitizers' instrumentation, without their runtimes. Optimising would lose accesses, and only
# a struct that is copied by a real call of its constructor is always seen. The last three keep
# each local variable in a place of its own, in the order of the declarations.
# shellcheck disable=SC2054
watched_flags=(-O0 -ffreestanding -fno-elide-constructors -fno-threadsafe-statics -fstack-clash-protection
  -fsanitize=thread,alignment,bounds-strict,integer-divide-by-zero,float-cast-overflow,return
  --param=tsan-distinguish-volatile=1
  -fstack-reuse=none -fno-stack-protector --param=min-size-for-stack-sharing=1000000000)
fast_flags=(-O2 -g0 -ffreestanding -fbuiltin -fno-math-errno -fstack-clash-protection)
# -fno-toplevel-reorder keeps the optimiser from assuming that it sees every use of a static.
common_flags=(-gdwarf-4 -fPIC -fno-plt -ffunction-sections -fdata-sections -fno-toplevel-reorder
  -fno-builtin -fwrapv -fno-strict-aliasing -ffp-contract=off)

choose_model() {
  local facts
  choose_gpu
  facts=$("$tools/rewrite" model "${arch:-sm_90}") || exit 2
  read -r model lanes family <<<"$facts"
  [[ -z $arch ]] || properties+=(chosen)
  [[ -z $arch || ${arch%[af]} == "$model" || $arch == "$model" ]] ||
    note "there is no model of $arch, so it takes the limits of $model, its nearest relative"
}

# language_of INDEX: sets `kind` to cuda, hip, c++ or c. Under nvcc, -x also holds for earlier files.
language_of() {
  kind=${languages[$1]:-${language:-none}}
  [[ $kind == none ]] || return 0
  case ${files[$1]} in
    *.cu) kind=cuda ;;
    *.[csS]) kind=c ;;
    *.hip) kind=hip ;;
    *) if [[ -n ${tells_plain_code-} ]] && is_plain_code "${files[$1]}" "$work/$1.probe"; then kind=c++; else kind=hip; fi ;;
  esac
}

# hipcc would take any C++ file as HIP, and nvcc none. So it is HIP if it has HIP in it, and plain if
# it has none, or only calls CUDA's runtime.
is_plain_code() {
  local kind=hip rules=''
  preprocess "$1" "$2" host -DKERNELCHECK_NO_RUNTIME 2>/dev/null || return
  if grep -q '^# 1 ".*/checker/include/cuda_runtime.h"' "$2.host.ii"; then
    ! grep -qE '<<<.*>>>|__global__' "$2.host.ii"
  else
    ! grep -q '^# 1 ".*/hip/hip_runtime.h"' "$2.host.ii" && ! has_device_code "$2.host.ii"
  fi
}

# macros_for SIDE: sets `macros` to what nvcc or hipcc would define for a file of this `kind`.
macros_for() {
  local number=${arch:-sm_90}
  macros=(-DHIP_CPU_LANES="$lanes")
  if [[ $kind == @(c|c++) ]]; then
    macros+=(-DKERNELCHECK_NO_RUNTIME -DKERNELCHECK_NO_KEYWORDS)
    return
  elif [[ $kind == cuda ]]; then
    macros+=(-D__CUDACC__ -D__NVCC__ -D__CUDACC_VER_MAJOR__=12 -D__CUDACC_VER_MINOR__=4)
    [[ $1 == host || -z $family ]] || macros+=(-D__CUDA_ARCH__=900)
  else
    macros+=(-D__HIPCC__)
    [[ -n $family ]] || macros+=(-D__HIP_PLATFORM_NVIDIA__)
    [[ $1 == host ]] || macros+=(-D__HIP_DEVICE_COMPILE__)
  fi
  if [[ -n $family ]]; then
    macros+=(-D__HIP__ -D__HIP_PLATFORM_AMD__ -D__AMDGCN_WAVEFRONT_SIZE{,__}"=$lanes")
    [[ $1 == host ]] || macros+=(-D__HIP_DEVICE_COMPILE__ -D__AMDGCN__ -D__AMDGPU__ -D"__${model}__" -D"$family")
  elif [[ $1 != host ]]; then
    macros+=(-D__CUDA_ARCH__="${number//[^0-9]/}0")
  fi
  [[ $1 != watched ]] || macros+=(-DKERNELCHECK_WATCHED)
}

compiler() {
  LC_ALL=C g++ -std="$standard" -w -fno-show-column -fdiagnostics-plain-output "${passed_on[@]}" "$@"
}

# Preprocessing comes first, so that launches in headers and macros are rewritten too.
# With the last folders, an edited copy of the sample or a mistake builds anywhere.
# preprocess FILE STEM SIDE FLAG...
preprocess() {
  local macros
  macros_for "$3"
  [[ -z $rules || $3 == fast ]] || macros+=("$rules" -MP -MF "$2.$3.d" "${targets[@]}")
  compiler -E -ftrack-macro-expansion=0 "${ours[@]}" -isystem "$tools" "${macros[@]}" "${@:4}" \
    -include kernelcheck/prelude.hpp "${flags[@]}" -idirafter "$src" -idirafter "$src/support" \
    -idirafter "$src/mistakes" -idirafter "$src/checker/compat" -x c++ "$1" -o "$2.$3.ii"
}

# The standard headers would take most of a small file's time. This cuts their text out of FILE, and
# names its precompiled form instead, which is made once for each such text and list of flags.
# precompile_standard_headers FILE FLAG...
precompile_standard_headers() {
  local first='/^# 1 ".*detail.standard.hpp" 1/' after='/^# [0-9]* ".*prelude.hpp" 2/' sum header
  [[ $kind != c++ && -w $tools ]] || return 0
  LC_ALL=C sed -n "$first,\${${after}q;p}" "$1" >"$1.standard"
  sum=$({ echo "$standard ${passed_on[*]} ${*:2}" && cat "$1.standard"; } | cksum)
  header=$tools/${sum// /-}.gch
  if [[ ! -f $header ]]; then
    compiler "${@:2}" -fpreprocessed -x c++-header "$1.standard" -o "$1.gch" &&
      mv "$1.gch" "$header.$BASHPID" && mv "$header.$BASHPID" "$header" || return
  fi
  ln -sf "$header" "$1.gch"
  LC_ALL=C sed -i -e "1a #pragma GCC pch_preprocess \"$1.gch\"" -e "$first,$after{${first}b;${after}b;d}" "$1"
}

# translate STEM SIDE [FILE:LINE...]
translate() {
  local -n side_flags=$2_flags
  local all=("${common_flags[@]}" "$debug_level" "${side_flags[@]}")
  "$tools/rewrite" source "$@" && precompile_standard_headers "$1.$2.cpp" "${all[@]}" &&
    compiler -S "${all[@]}" -x c++-cpp-output "$1.$2.cpp" -o "$1.$2.s"
}

# compile_sides FILE STEM FLAG...: each side's errors go to a log of its own.
compile_sides() {
  local side jobs=()
  for side in "${sides[@]}"; do
    [[ $side == host || $kind != c++ ]] || continue
    { preprocess "$1" "$2" "$side" "${@:3}" &&
      if [[ $side == host ]] || has_device_code "$2.$side.ii"; then translate "$2" "$side"; fi; } 2>"$2.$side.log" &
    jobs+=($!)
  done
  wait_for "${jobs[@]}"
}

has_device_code() { grep -qE '__(global|device|shared|constant|managed)__' "$1"; }

# The places of a log's errors, as FILE:LINE.
error_places() { sed -n 's/^\(.*:[0-9]*\): *\(error: \|required from here\).*/\1/p' "$1" | uniq; }

# Some compilers take warpSize as a constant, so a file that needs that builds, with a note.
# retry_with_constant_warp_size FILE STEM
retry_with_constant_warp_size() {
  local place
  place=$(cat "$2".*.log | error_places - | head -n 1)
  [[ -n $place && -f $2.host.ii ]] && "$tools/rewrite" mentions "$2.host.ii" warpSize || return
  compile_sides "$1" "$2" -DHIP_CPU_CONSTANT_WARP_SIZE || [[ ! -s $2.host.log ]] || return
  printf '%s\n' "$place" "warpSize is used as a constant, which nvcc and current ROCm refuse" >"$2.note"
}

# If only the rewriter's marks do not compile, those functions go without, and get a note.
retry_with_fewer_marks() {
  local places
  [[ -s $1.watched.log && -f $1.watched.cpp && ! -s $1.host.log && ! -s $1.fast.log ]] || return
  mapfile -t places < <(error_places "$1.watched.log")
  translate "$1" watched "${places[@]}" 2>"$1.watched.log"
}

# build_object FILE STEM: makes STEM.o, and leaves notes in STEM.notes and errors in STEM.errors.
build_object() {
  local side jobs=() own=("${properties[@]}")
  if [[ $kind == c ]]; then
    [[ -z $rules ]] || flags+=("$rules" -MP -MF "$2.host.d" "${targets[@]}")
    [[ $1 == *.[sS] ]] || flags+=(-x c)
    LC_ALL=C g++ -c -w -fno-show-column -fdiagnostics-plain-output -gdwarf-4 -fPIC -O1 "${passed_on[@]}" \
      "${flags[@]}" "$1" -o "$2.o" 2>"$2.errors"
    return
  fi
  if ! compile_sides "$1" "$2"; then
    retry_with_constant_warp_size "$1" "$2" || true
    retry_with_fewer_marks "$2" || true
    for side in "${sides[@]}"; do
      [[ ! -s $2.$side.log ]] || { cp "$2.$side.log" "$2.errors" && return 1; }
    done
  fi
  [[ $kind != cuda ]] || own+=(cuda)
  "$tools/rewrite" join "$2" "$src" "$model" "${own[@]}" >"$2.notes" 2>"$2.errors" || return
  for side in "${sides[@]}"; do
    as "$2.$side.joined.s" --noexecstack -o "$2.$side.o" 2>>"$2.errors" &
    jobs+=($!)
  done
  wait_for "${jobs[@]}" && ld -r "$2".*.o -o "$2.o" 2>>"$2.errors"
}

# output_for FILE: where its object goes.
output_for() {
  local name=${1##*/}
  echo "${output:-${output_folder:+$output_folder/}${name%.*}.o}"
}

# prepare_file INDEX: sets `kind`, and the `targets` of its rules for make.
prepare_file() {
  language_of "$1"
  targets=("${rules_flags[@]}")
  [[ $product != rules ]] || local output=''
  ((${#targets[@]} > 0)) || targets=(-MQ "$(output_for "${files[$1]}")")
}

# Sets `objects`, in the order of the files. As many are compiled at once as there are cores.
build_objects() {
  local i status=0 jobs=() cores
  cores=$(nproc)
  objects=()
  for i in "${!files[@]}"; do
    [[ -f ${files[i]} ]] || refuse "'${files[i]}' is not a file"
    if [[ ${files[i]} == *.@(o|obj) ]]; then
      objects+=("${files[i]}")
      continue
    fi
    [[ $(head -c 4 -- "${files[i]}" | tr -d '\0') != $'\x7fELF' ]] || refuse "'${files[i]}' is a compiled program, not a source file"
    ((${#jobs[@]} < cores)) || { wait "${jobs[0]}" || status=1; jobs=("${jobs[@]:1}"); }
    { prepare_file "$i" && build_object "${files[i]}" "$work/$i"; } &
    jobs+=($!)
    objects+=("$work/$i.o")
  done
  wait_for "${jobs[@]}" && ((status == 0)) && return
  cat "$work"/*.errors >"$work/errors"
  explain "$work/errors" >&2
  return 1
}

print_notes() { cat /dev/null "$work"/*.notes 2>/dev/null | awk '!seen[$0]++' || true; }

# link_program OUTPUT FLAG...
link_program() {
  LC_ALL=C g++ -pthread "${@:2}" "${objects[@]}" "${libraries[@]}" -L"$tools" -Wl,--no-as-needed -lchecker \
    -Xlinker -rpath -Xlinker "$tools" -o "$1" ${verbose:+-v} 2>"$work/errors" &&
    { [[ -z $verbose ]] || cat "$work/errors" >&2; } && return
  explain_link "$work/errors" >&2
  return 1
}
