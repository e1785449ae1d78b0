#!/usr/bin/env bash
# Behind `make setup`: installs what the checker and the tests need, unless it is all there.
set -euo pipefail
find_llvm() { bash "$(dirname "$0")/find_llvm.sh"; }
has() { command -v "$1" >/dev/null; }

own=${XDG_DATA_HOME:-$HOME/.local/share}/kernelcheck

has_tools() { find_llvm >/dev/null 2>&1 && has cmake && has g++ && has git; }
has_blas() { [[ -e $own/blas/lib/libopenblas.so.0 ]] || PATH=$PATH:/sbin ldconfig -p | grep -E 'libopenblas\.so\.0|libblas\.so\.3' >/dev/null; }
has_cccl() {
  local folder
  for folder in "${KERNELCHECK_CCCL-}" {"${CUDA_HOME-}","${CUDA_PATH-}","${CONDA_PREFIX-}",/usr/local/cuda,/usr,"$own/cccl"}/include; do
    grep -qsE 'define CCCL_VERSION (200[89]|[3-9][0-9]{3})[0-9]{3}' "$folder"{,/cccl}/cuda/std/__cccl/version.h && return
  done
  return 1
}

if has_tools && has_blas && has_cccl; then
  echo "setup: nothing is missing; Clang is in $(find_llvm)"
  exit
fi

as_root=()
[[ $EUID == 0 ]] || as_root=(sudo)
apt_is_ready() { has apt-get && { [[ $EUID == 0 ]] || has sudo; } && "${as_root[@]}" apt-get update -qq; }
apt_install() { "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"; }

tools_with_apt() {
  local version
  apt_is_ready || return
  for version in 19 22 21 20 18; do
    apt-cache show "libclang-$version-dev" >/dev/null 2>&1 || continue
    apt_install "clang-$version" {llvm,libclang,libomp}"-$version-dev" nlohmann-json3-dev cmake g++ git libgtest-dev make
    return
  done
  return 1
}

# usage: with_conda FOLDER PACKAGE...
with_conda() {
  local client
  for client in micromamba mamba conda; do
    has $client || continue
    $client create -y -q -p "$own/$1" --override-channels -c conda-forge "${@:2}"
    return
  done
  return 1
}

if ! has_tools && ! tools_with_apt && ! with_conda llvm {clangxx,clangdev,llvmdev}=22 llvm-openmp nlohmann_json cmake git; then
  echo "setup: install Clang 18 or later, the headers of Clang and of LLVM, nlohmann-json, CMake 3.24, g++ and git." >&2
  echo "Or install micromamba, and run make setup again." >&2
  exit 2
fi
# The course needs neither of these. Debian's CUB is too old.
has_blas || { apt_is_ready && apt_install libopenblas0; } || with_conda blas libopenblas ||
  echo "setup: found no way to install OpenBLAS, which programs that call cuBLAS or hipBLAS need" >&2
has_cccl || with_conda cccl cccl=3.0 ||
  echo "setup: found no way to install CCCL, which programs that use CUB, Thrust or libcu++ need. Install micromamba, or CUDA's toolkit" >&2
echo "setup: Clang is in $(find_llvm)"
