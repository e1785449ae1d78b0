# shellcheck shell=bash
# What both commands begin with.
set -euo pipefail
shopt -s extglob

# shellcheck disable=SC2034
version=0.3.0
src=${BASH_SOURCE[0]%/checker/driver/*}
# shellcheck source=src/checker/driver/tools.sh
source "$src/checker/driver/tools.sh"
# shellcheck source=src/checker/driver/flags.sh
source "$src/checker/driver/flags.sh"
# shellcheck source=src/checker/driver/build.sh
source "$src/checker/driver/build.sh"
# shellcheck source=src/checker/driver/explain.sh
source "$src/checker/driver/explain.sh"
