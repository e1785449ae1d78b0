#!/usr/bin/env bash
# Behind `make setup`: installs what the checker and the tests need, unless it is all there.
set -euo pipefail
find_llvm() { bash "$(dirname "$0")/find_llvm.sh"; }
has() { command -v "$1" >/dev/null; }

if find_llvm >/dev/null 2>&1 && has cmake && has g++ && has git; then
  echo "setup: nothing is missing; Clang is in $(find_llvm)"
  exit
fi

with_apt() {
  local as_root=() version
  has apt-get || return
  [[ $EUID == 0 ]] || { has sudo && as_root=(sudo); } || return
  "${as_root[@]}" apt-get update -qq || return
  for version in 19 22 21 20 18; do
    apt-cache show "libclang-$version-dev" >/dev/null 2>&1 || continue
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
      "clang-$version" {llvm,libclang,libomp}"-$version-dev" nlohmann-json3-dev cmake g++ git libgtest-dev make
    return
  done
  return 1
}

with_conda() {
  local client
  for client in micromamba mamba conda; do
    has $client || continue
    $client create -y -q -p "${XDG_DATA_HOME:-$HOME/.local/share}/kernelcheck/llvm" --override-channels -c conda-forge \
      {clangxx,clangdev,llvmdev}=22 llvm-openmp nlohmann_json cmake git
    return
  done
  return 1
}

if ! with_apt && ! with_conda; then
  echo "setup: install Clang 18 or later, the headers of Clang and of LLVM, nlohmann-json, CMake 3.24, g++ and git." >&2
  echo "Or install micromamba, and run make setup again." >&2
  exit 2
fi
echo "setup: Clang is in $(find_llvm)"
