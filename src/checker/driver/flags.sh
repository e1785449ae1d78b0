# shellcheck shell=bash disable=SC2034,SC2154  # The variables are shared with the commands.
# Reads a compiler's flags, for both commands.

files=() flags=() libraries=() properties=()
arch='' standard=c++17 output='' compile_only='' debug_level=-g1

# read_flag WORD...: takes the flag or the file that comes first, and sets `taken` to its words.
read_flag() {
  local value=${2-}
  taken=1
  case $1 in
    -[IDULlo] | -std | -isystem | -include | -arch)
      [[ -n $value ]] || refuse "$1 needs a value"
      taken=2
      ;;
    -std=* | -arch=* | --offload-arch=*) value=${1#*=} && set -- "${1%%=*}" ;;
    -[IDULlo]?*) value=${1:2} && set -- "${1:0:2}" ;;
  esac
  case $1 in
    -arch | --offload-arch) arch=$value ;;
    -std) standard=${value/%++@(98|03|11|14)/++17} ;;
    -[IDU] | -isystem | -include) flags+=("$1" "$value") ;;
    -L) libraries+=("-L$value") ;;
    -l) add_library "$value" ;;
    -o) output=$value ;;
    -c) compile_only=1 ;;
    -g | -G) debug_level=-g ;;
    -O[0-3]) ;;
    --expt-relaxed-constexpr) properties+=(relaxed) ;;
    -*) refuse "unknown option '$1'. Try --help; a program's own arguments go after --" ;;
    *) files+=("${1/#@/./@}") ;; # g++ would read options from @FILE.
  esac
}

add_library() {
  local feature
  feature=$(refusal "-l$1")
  [[ -z $feature ]] || refuse "the checker cannot model $feature"
  [[ $1 == @(cuda|cudart|amdhip64) ]] || libraries+=("-l$1")
}
