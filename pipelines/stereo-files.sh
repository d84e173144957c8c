#!/usr/bin/env bash
# Usage: stereo-files.sh LEFT RIGHT OUT.png [PROPERTY=VALUE...]
# Writes the disparity of two pictures as a 16-bit PNG, in sixteenths of a pixel.
set -euo pipefail
# shellcheck source=pipelines/common.sh
. "$(dirname "$(realpath "$0")")/common.sh"

properties=(output=disparity "${@:4}")
sink=(pngenc ! filesink "$(quoted "location=${3:?the PNG to write}")")
match_files "$1" "$2"
