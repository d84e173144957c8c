#!/usr/bin/env bash
# Usage: odometry.sh SCRIPT [ARGUMENT...]
# Runs one of the stereo scripts, and draws the rig's path beside its view. The arguments must give
# the calibration, as in: odometry.sh stereo-usb.sh /dev/video0 /dev/video2 640x480@30 calibration=rig.yaml
set -euo pipefail
# shellcheck source=pipelines/common.sh
. "$(dirname "$(realpath "$0")")/common.sh"

run_rig "cudafast ! cudatrack ! visionodometry output=trajectory ! ${sink[*]}" "$@"
