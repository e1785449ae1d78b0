#!/bin/sh
# Prints the platform to build for: amd, nvidia or cpu. A compiler alone does not mean a GPU.

use_if_installed() {
  if command -v "$2" >/dev/null; then
    echo "$1"
    exit
  fi
  echo "This machine has an $1 GPU, but $2 is not on the PATH, so the GPU goes unused." >&2
}

rocm=$(rocminfo 2>&1)
amd_gpus=$(echo "$rocm" | sed -n 's/^ *Name: *\(gfx[0-9a-f]*\).*/\1/p')
in_a_processor='gfx(70[035]|801|810|90[29c]|1013|103[3567]|1103|115.)'

if echo "$rocm" | grep -Eq '/dev/kfd.*(denied|not permitted)' ||
  { [ -e /dev/kfd ] && [ ! -w /dev/kfd ]; }; then
  echo "This machine has an amd GPU, but you may not open /dev/kfd, so the GPU goes unused." \
    "Join the group that owns it (render or video), and log in again." >&2
fi

# A card comes before a processor's integrated graphics.
if [ -n "$amd_gpus" ] && echo "$amd_gpus" | grep -Evxq "$in_a_processor"; then
  use_if_installed amd hipcc
  amd_gpus=
fi
if nvidia-smi -L 2>/dev/null | grep -q '^GPU '; then use_if_installed nvidia nvcc; fi
if [ -n "$amd_gpus" ]; then use_if_installed amd hipcc; fi
echo cpu
