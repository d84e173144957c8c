#!/usr/bin/env bash
# Usage: stereo-side-by-side.sh /dev/CAMERA WIDTHxHEIGHT@RATE [PROPERTY=VALUE...]
# Matches one camera that packs both views, such as a ZED at 2560x720@30.
set -euo pipefail
# shellcheck source=pipelines/common.sh
. "$(dirname "$(realpath "$0")")/common.sh"

properties=(layout=side-by-side "${@:3}")
mode=${2:?the mode of the whole frame}
add_camera "$1" "$mode" sink_left
match "${cameras[@]}"
