#!/usr/bin/env bash
# Usage: stereo-recorded.sh LEFT_VIDEO RIGHT_VIDEO [PROPERTY=VALUE...]
# Matches two recordings. If the right one started 0.5 s later, add right-offset=500000000.
set -euo pipefail
# shellcheck source=pipelines/common.sh
. "$(dirname "$(realpath "$0")")/common.sh"

properties=("${@:3}")
match_files "${1:?the left video}" "${2:?the right video}"
