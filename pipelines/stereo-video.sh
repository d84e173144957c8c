#!/usr/bin/env bash
# Usage: stereo-video.sh SIDE_BY_SIDE.mp4 [PROPERTY=VALUE...]
# Matches an H.264 file, which is decoded and matched without leaving the GPU.
set -euo pipefail
# shellcheck source=pipelines/common.sh
. "$(dirname "$(realpath "$0")")/common.sh"

properties=(layout=side-by-side "${@:2}")
match filesrc "$(quoted "location=${1:?the video file}")" ! qtdemux ! h264parse ! nvh264dec ! s.sink_left
