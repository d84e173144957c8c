#!/usr/bin/env bash
# Usage: stereo-files.sh LEFT RIGHT OUT.png [PROPERTY=VALUE...]
# Writes the disparity of a rectified pair of pictures as a 16-bit PNG, in sixteenths of a pixel.
set -euo pipefail
gst-launch-1.0 -q cudasgm name=s output=disparity "${@:4}" ! pngenc ! fdsink fd=5 \
  fdsrc fd=3 ! decodebin ! s.sink_left fdsrc fd=4 ! decodebin ! s.sink_right \
  3<"${1:?the left picture}" 4<"${2:?the right picture}" 5>"${3:?the PNG to write}"
