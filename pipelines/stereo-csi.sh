#!/usr/bin/env bash
# Usage: stereo-csi.sh LEFT_SENSOR_ID RIGHT_SENSOR_ID WIDTHxHEIGHT@RATE [PROPERTY=VALUE...]
# Matches two CSI cameras on a Jetson. Add calibration=FILE unless they are rectified.
set -euo pipefail
# shellcheck source=pipelines/common.sh
. "$(dirname "$(realpath "$0")")/common.sh"

properties=("${@:4}")
fields=$(mode_fields "${3:?the mode of the cameras}")
# Argus gives block-linear NV12, which nvvidconv passes on untouched if the caps stay the same. Its
# I420 is always pitch-linear. It makes four buffers, whatever downstream asks for, unless told here.
to_pitch_linear=("video/x-raw(memory:NVMM),format=NV12,$fields" ! nvvidconv output-buffers=8 !
  'video/x-raw(memory:NVMM),format=I420' ! queue)
match nvarguscamerasrc "$(quoted "sensor-id=$1")" ! "${to_pitch_linear[@]}" ! s.sink_left \
  nvarguscamerasrc "$(quoted "sensor-id=$2")" ! "${to_pitch_linear[@]}" ! s.sink_right
