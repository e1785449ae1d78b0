#!/usr/bin/env bash
# Prints the folder of an LLVM, 18 or later, that has Clang and the headers of both. If there is
# none, it says so in one line, and fails. KERNELCHECK_LLVM names a folder outright.
shopt -s nullglob

folders=("${XDG_DATA_HOME:-${HOME-}/.local/share}/kernelcheck/llvm" /usr/lib/llvm-{19,22,21,20,18} /usr/lib/llvm-2[3-9] "${CONDA_PREFIX:-/usr}" /usr/local /usr)
[[ -z ${KERNELCHECK_LLVM-} ]] || folders=("$KERNELCHECK_LLVM")

for folder in "${folders[@]}"; do
  [[ -x $folder/bin/clang++ && -f $folder/include/clang/AST/Expr.h ]] || continue
  [[ -f $folder/include/nlohmann/json.hpp || -f /usr/include/nlohmann/json.hpp ]] || continue
  if grep -qsE 'define LLVM_VERSION_MAJOR (1[89]|[2-9][0-9])' "$folder/include/llvm/Config/llvm-config.h"; then
    echo "$folder"
    exit
  fi
done
echo "the checker needs Clang 18 or later, with its headers and nlohmann-json: run make setup in the checkout" >&2
exit 2
