#!/usr/bin/env bash
# Usage: stereo-usb.sh /dev/LEFT /dev/RIGHT WIDTHxHEIGHT@RATE [PROPERTY=VALUE...]
# Matches two USB cameras. Add calibration=FILE unless they are rectified.
set -euo pipefail
# shellcheck source=pipelines/common.sh
. "$(dirname "$(realpath "$0")")/common.sh"

properties=("${@:4}")
mode=${3:?the mode of the cameras}
add_camera "$1" "$mode" sink_left
add_camera "$2" "$mode" sink_right
match "${cameras[@]}"
