#!/usr/bin/env bash
# usage: start.sh kernelcheck|kernelcheck-cc ARGUMENT...
# Builds the checker if this version of it has not been built, and hands over to its driver.
set -euo pipefail
export KERNELCHECK_SOURCES=${BASH_SOURCE[0]%/checker/driver/*}

refuse() {
  printf 'kernelcheck: %s\n' "$1" >&2
  exit 2
}

# The folder gets its own copy of the sources, so that nothing in it depends on where they were.
build() {
  [[ ! -t 2 ]] || echo "kernelcheck: building the checker, which happens once" >&2
  trap 'rm -rf "$tools.new"' EXIT
  trap 'exit 130' INT
  rm -rf "$tools.new" && mkdir "$tools.new" &&
    cp -r --no-preserve=mode "$KERNELCHECK_SOURCES"/{checker,platform} "$tools.new" &&
    MAKEFLAGS='' make -s -C "$tools.new" -f checker/driver/build.mk -j "$(nproc)" LLVM="$llvm" >&2 &&
    mv "$tools.new" "$tools"
}

forget_all_but_the_latest() {
  find "$cache" -mindepth 1 -maxdepth 1 -regextype egrep -regex '.*/[0-9]+-[0-9]+' -printf '%T@ %p\0' |
    sort -zrn | tail -zn +5 | cut -zd ' ' -f 2- | xargs -0 rm -rf
}

llvm=$(bash "$KERNELCHECK_SOURCES/checker/driver/find_llvm.sh" 2>&1) || refuse "$llvm"
cache=${CHECKER_BUILD_DIR:-${XDG_CACHE_HOME:-${HOME:?}/.cache}/kernelcheck}
[[ $cache == /* ]] || cache=$PWD/$cache
# The name changes with the sources and the compiler, so nothing in the folder is ever stale.
sum=$({
  printf %s "${KERNELCHECK_RUNTIME_FLAGS-}"
  stat -Lc '%n %Y' "$llvm/bin/clang++"
  cd "$KERNELCHECK_SOURCES" && find checker platform -type f -print0 | LC_ALL=C sort -z | xargs -0 cksum
} | cksum)
tools=$cache/${sum// /-}

# The jobs of a parallel build all get here at once, and only the first does the work.
if [[ ! -d $tools ]]; then
  { mkdir -p "$cache" && { flock 9 && { [[ -d $tools ]] || build; } && forget_all_but_the_latest; } 9<"$cache"; } ||
    refuse "cannot build the checker in '$cache'. CHECKER_BUILD_DIR names another folder"
fi
touch -c "$tools" 2>/dev/null || true
exec "$tools/driver" "$@"
