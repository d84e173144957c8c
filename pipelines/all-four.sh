#!/usr/bin/env bash
# Usage: all-four.sh LEFT RIGHT [PROPERTY=VALUE...]
# Runs all four algorithms on two pictures or videos, and prints a line of JSON a frame. Give cudasgm
# calibration=FILE, or focal-length and baseline, and it has each corner's and region's distance.
set -euo pipefail
# shellcheck source=pipelines/common.sh
. "$(dirname "$(realpath "$0")")/common.sh"

properties=(output=view "${@:3}")
common=()
for property in "${@:3}"; do
  case ${property//_/-} in
    output=view | keep-metas=true) ;;
    output=* | keep-metas=*)
      refuse "The later elements need the view and its metas. Leave out $property"
      ;;
    backend=* | cuda-device-id=* | bit-depth=*) common+=("$property") ;;
  esac
done
collect_settings "${common[@]}"
sink=(cudapermuto "${settings[@]}" mode=disparity ! cudafast "${settings[@]}" max-corners=500 !
  cudasegtree "${settings[@]}" regions=100 output=view ! visionjsonenc ! fdsink)
match_files "${1:?the left file}" "${2:?the right file}"
