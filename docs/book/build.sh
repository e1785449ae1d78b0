#!/usr/bin/env bash
# Builds the docs as a web site, in build-make/book. It needs MkDocs with its Material theme, and
# what the checker needs.
set -euo pipefail
cd "$(dirname "$0")/../.."
root=$PWD
work=$root/build-make/book-work
replays=$work/pages/replays

command -v mkdocs >/dev/null || {
  echo "make book needs MkDocs and its Material theme: on Debian, apt install mkdocs mkdocs-material" >&2
  exit 2
}

# record_mistake NAME STATUS SED_SCRIPT: the classic race, on a matrix small enough to read.
record_mistake() (
  cd "$work"
  sed -e 's/side = 32;/side = 4;/' -e "$3" "$root/src/mistakes/no_barrier.cpp" >"$1.cpp"
  status=0
  bash "$root/src/checker/driver/kernelcheck" -I "$root/src/mistakes" --replay "$replays/$1.html" \
    "$1.cpp" >"$1.log" 2>&1 || status=$?
  [[ $status == "$2" ]] || { cat "$1.log" >&2 && exit 1; }
)

[[ ${CHECKER_BUILD_DIR:-/} == /* ]] || CHECKER_BUILD_DIR=$root/$CHECKER_BUILD_DIR
rm -rf "$work"
mkdir -p "$replays"
python3 docs/book/gather.py "$work/pages" >"$work/wanted"
bash src/checker/driver/kernelcheck-cc -Isrc docs/book/replays.cpp -o "$work/replays"
while read -r name; do
  case $name in
    race) record_mistake race 1 '/fix:/d' ;;
    barrier) record_mistake barrier 0 '1d; s|// fix: ||' ;;
    *) KERNELCHECK_OPTIONS="--no-counts --replay build-make/book-work/pages/replays/$name.html" "$work/replays" "$name" ;;
  esac
done <"$work/wanted"
PYTHONDONTWRITEBYTECODE=1 mkdocs build --strict --quiet
echo "The book is in build-make/book. To read it with its search: python3 -m http.server -b 127.0.0.1 -d build-make/book"
