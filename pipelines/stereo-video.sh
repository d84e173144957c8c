#!/usr/bin/env bash
# Usage: stereo-video.sh SIDE_BY_SIDE.mp4 [PROPERTY=VALUE...]
# Shows the disparity of an H.264 file, decoded and matched without leaving the GPU.
set -euo pipefail
gst-launch-1.0 filesrc location=/dev/fd/3 ! qtdemux ! h264parse ! nvh264dec ! \
  cudasgm layout=side-by-side "${@:2}" ! videoconvert ! autovideosink 3<"${1:?the video file}"
