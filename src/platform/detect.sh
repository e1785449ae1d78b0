#!/bin/sh
# Prints the platform to build for: amd, nvidia or cpu. A compiler alone does not mean a GPU.

use_if_installed() {
  if command -v "$2" >/dev/null; then
    echo "$1"
    exit
  fi
  echo "This machine has an $1 GPU, but $2 is not on the PATH, so the GPU goes unused." >&2
}

if rocminfo 2>/dev/null | grep -q 'Name: *gfx'; then use_if_installed amd hipcc; fi
if nvidia-smi -L 2>/dev/null | grep -q '^GPU '; then use_if_installed nvidia nvcc; fi
echo cpu
