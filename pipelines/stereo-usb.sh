#!/usr/bin/env bash
# Usage: stereo-usb.sh /dev/LEFT /dev/RIGHT WIDTHxHEIGHT@RATE [PROPERTY=VALUE...]
# Matches two USB cameras. Add calibration=FILE unless they are rectified.
set -euo pipefail
# shellcheck source=pipelines/common.sh
. "$(dirname "$(realpath "$0")")/common.sh"

properties=("${@:4}")
caps=$(camera_caps "${3:?the mode of the cameras}")
match v4l2src "$(quoted "device=$1")" ! "$caps" ! decodebin ! queue ! s.sink_left \
  v4l2src "$(quoted "device=$2")" ! "$caps" ! decodebin ! queue ! s.sink_right
