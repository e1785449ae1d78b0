# shellcheck shell=bash disable=SC2034,SC2154  # The variables are shared with the commands.
# Reads a compiler's flags, for both commands. flags.txt gives the meaning of each.

files=() languages=() flags=() passed_on=() libraries=() properties=() gpus=() rules_flags=()
arch='' standard=c++17 language='' debug_level=-g1 product=program output='' output_folder=''
rules='' rules_file='' verbose='' responses_read=0

declare -A meaning_of=()
flag_patterns=()
while read -ra words; do
  [[ ${words[0]-#} != \#* ]] || continue
  for word in "${words[@]:1}"; do
    meaning_of[$word]=${words[0]}
    [[ $word != *\** ]] || flag_patterns+=("$word")
  done
done <"$src/checker/driver/flags.txt"

read_flags() {
  local taken
  while (($# > 0)); do
    read_flag "$@"
    shift "$taken"
  done
}

# read_flag WORD...: takes the flag or the file that comes first, and sets `taken` to its words.
read_flag() {
  local pattern name=${1%%=*}
  taken=1
  if [[ $1 != -* ]]; then
    add_file "$1"
  elif [[ "$1 ${2-}" == @(-O [0-3]|-Werror @(all-warnings|cross-execution-space-call|reorder|default-stream-launch|missing-launch-bounds|ext-lambda-captures-this|deprecated-declarations)?(,*)) ]]; then
    taken=2 # These take a value from nvcc, and none from hipcc.
  elif [[ ${meaning_of[$1]-} == *= ]]; then
    [[ -n ${2-} ]] || refuse "$1 needs a value"
    taken=2
    obey "${meaning_of[$1]}" "$2" "$1"
  elif [[ -n ${meaning_of[$1]-} ]]; then
    obey "${meaning_of[$1]}" "$1"
  elif [[ ${meaning_of[$name]-} == *= ]]; then
    [[ -n ${1#*=} ]] || refuse "$name needs a value"
    obey "${meaning_of[$name]}" "${1#*=}" "$name"
  elif [[ $1 =~ ^(-[DILUlox]|-isystem|-M[FTQ])(.+) ]]; then
    obey "${meaning_of[${BASH_REMATCH[1]}]}" "${BASH_REMATCH[2]}" "${BASH_REMATCH[1]}"
  else
    for pattern in "${flag_patterns[@]}"; do
      # shellcheck disable=SC2053
      if [[ $1 == $pattern ]]; then obey "${meaning_of[$pattern]}" "$1" && return; fi
    done
    if [[ $1 != -[fm]* && -z ${for_host-} ]] || ! g++ "$1" -fsyntax-only -x c++ /dev/null 2>/dev/null; then
      refuse "unknown option '$1'. $unknown_option_advice"
    fi
    passed_on+=("$1")
  fi
}

# obey MEANING VALUE SPELLING: a flag that takes no value is its own.
obey() {
  local value=$2 item items
  IFS=, read -ra items <<<"$value" # nvcc takes lists.
  [[ ! -e $value ]] || items=("$value")
  case ${1%=} in
    object | device_link | archive | shared | text | run) [[ $product == device_link ]] || product=$1 ;;
    output) output=$value ;;
    folder) output_folder=$value ;;
    language) choose_language "$value" ;;
    standard) [[ $value != *++* ]] || standard=${value/%++@(98|03|0x|11|1y|14)/++17} ;;
    responses) for item in "${items[@]}"; do read_response_file "$item"; done ;;
    gpu) add_gpus "$value" ;;
    model) arch=$value ;;
    debug) debug_level=-g ;;
    relaxed) properties+=(relaxed) flags+=(-D__CUDACC_RELAXED_CONSTEXPR__) ;;
    lambdas) flags+=(-D__CUDACC_EXTENDED_LAMBDA__) ;;
    stream) [[ $value != per-thread ]] || note "a default stream for each thread is not modelled, so races that only it allows are not found" ;;
    verbose) verbose=1 ;;
    define)
      # A comma may also belong to one macro's value, as in -DSIZES=1,2.
      [[ $value =~ ^([A-Za-z0-9_]+,.*|([A-Za-z0-9_]+=[^,]*,)+[A-Za-z0-9_]+=[^,]*)$ ]] || items=("${value//\\,/,}")
      flags+=("${items[@]/#/-D}")
      ;;
    undefine) flags+=("${items[@]/#/-U}") ;;
    include) for item in "${items[@]}"; do add_include_folder -I "$item"; done ;;
    system) for item in "${items[@]}"; do add_include_folder -isystem "$item"; done ;;
    pre_include) for item in "${items[@]}"; do flags+=(-include "$item"); done ;;
    searched) flags+=("$3" "$value") ;;
    rules) product=rules rules=-MD ;;
    own_rules) product=rules rules=-MMD ;;
    depend) rules=-MD ;;
    own_depend) rules=-MMD ;;
    rules_file) rules_file=$value ;;
    rules_target) rules_flags+=("${3/#--*/-MT}" "$value") ;;
    host) read_host_flags "$value" ;;
    linker) libraries+=("-Wl,${value//+( )-/,-}") ;;
    library) for item in "${items[@]}"; do add_library "$item" "-l$item"; done ;;
    library_path) libraries+=("${items[@]/#/-L}") ;;
    link) libraries+=("$value") ;;
    openmp) flags+=(-fopenmp) host_flags+=(-fopenmp) libraries+=(-fopenmp) ;;
    gpu_code) refuse "the checker cannot model $value: it makes no code for a GPU" ;;
  esac
}

note() { echo "kernelcheck: note: $1" >&2; }

add_file() {
  if [[ $1 == @* && ! -f $1 ]]; then
    read_response_file "${1#@}"
  elif [[ $1 == *.@(a|so|so.+([0-9.])) ]]; then
    add_library "${1##*/}" "$1"
  else
    files+=("${1/#@/./@}") languages+=("$language") # g++ would read options from @FILE.
  fi
}

choose_language() {
  case $1 in
    cu | cuda) language=cuda ;;
    hip | c++ | c | none) language=$1 ;;
    *) refuse "unknown language '$1' after -x. Choose from: cu hip c++ c" ;;
  esac
}

# read_words NAME: reads flags from the input, which quotes them as a shell does.
read_words() {
  local text words
  text=$(sed -e '1s/^\xEF\xBB\xBF//' -e 's/\r$//' -e 's/\\"/\x01/g' | xargs -r printf '%s\n' 2>/dev/null) ||
    refuse "$1 has an unmatched quote"
  mapfile -t words <<<"${text//$'\x01'/\"}"
  [[ -z $text ]] || read_flags "${words[@]}"
}

read_response_file() {
  [[ -f $1 && -r $1 ]] || refuse "cannot read the response file '$1'"
  ((++responses_read < 100)) || refuse "the response file '$1' names itself"
  # shellcheck disable=SC2094
  read_words "'$1'" <"$1"
}

# Commas part the flags, but for those within a flag for the linker.
read_host_flags() {
  local for_host=1 list=${1//\\,/$'\x02'}
  [[ $list == -Wl,* ]] || list=${list//,/ }
  read_words -Xcompiler <<<"${list//$'\x02'/,}"
}

# A toolkit's own headers must never be taken for ours. Where others lie among them, they come last.
add_include_folder() {
  if [[ ! -f $2/cuda_runtime.h && ! -f $2/hip/hip_runtime.h && ! -f $2/cub/cub.cuh ]]; then
    flags+=("$1" "$2")
  elif [[ ${2%/} != */@(cuda*/include|rocm*/include|hip/include|targets/*/include|cccl) ]]; then
    flags+=(-idirafter "$2")
  fi
}

# add_library NAME WORD_FOR_THE_LINKER
add_library() {
  local feature
  [[ $1 != ?(lib)@(cuda|cudart|cudart_static|cudadevrt|culibos|amdhip64|hip_hcc|hsa-runtime64)?(.*) ]] || return 0
  [[ -f $2 ]] || feature=$(refusal "$1")
  [[ -z ${feature-} ]] || refuse "the checker cannot model $feature ($2)"
  libraries+=("$2")
}

# From any of: sm_80, arch=compute_80,code=[sm_80], gfx90a:xnack-. The others choose no GPU.
add_gpus() {
  local rest=$1 count=${#gpus[@]}
  [[ $1 != @(native|all|all-major) ]] || return 0
  while [[ $rest =~ ((sm|compute|lto)_[0-9]+[af]?|gfx[0-9a-f]+)(.*) ]]; do
    gpus+=("${BASH_REMATCH[1]/#@(compute|lto)/sm}")
    rest=${BASH_REMATCH[3]}
  done
  ((${#gpus[@]} > count)) || refuse "no model of '$1'"
}

# A run has one GPU. Of several it takes the one that was measured, or else the newest.
choose_gpu() {
  [[ -z $arch && ${#gpus[@]} -gt 0 ]] || return 0
  local newest
  newest=$(printf '%s\n' "${gpus[@]}" | sort -V | tail -n 1)
  case " ${gpus[*]} " in
    *\ sm_90?(a)\ *) arch=sm_90 ;;
    *\ gfx942\ *) arch=gfx942 ;;
    *) arch=$newest ;;
  esac
  case $arch in
    gfx94?) arch=gfx942 ;;
    gfx[89]0?) arch=gfx90a ;;
    gfx10??) arch=gfx1030 ;;
    gfx11??) arch=gfx1100 ;;
    gfx12??) arch=gfx1201 ;;
  esac
  [[ $arch == sm_* || " ${gpus[*]} " == *" $arch "* ]] ||
    note "there is no model of $newest, so it takes the limits of $arch, its nearest relative"
}
