#!/usr/bin/env bash
# Usage: stereo-rtsp.sh LEFT_URL RIGHT_URL [PROPERTY=VALUE...]
# Matches two network cameras by the times in their RTCP reports, so their clocks must agree.
# rtspsrc passes those times on from GStreamer 1.22.
set -euo pipefail
# shellcheck source=pipelines/common.sh
. "$(dirname "$(realpath "$0")")/common.sh"

properties=(pairing=reference-timestamp "${@:3}")
decode=(latency=200 add-reference-timestamp-meta=true ! 'application/x-rtp,media=video' ! decodebin ! queue)
match rtspsrc "$(quoted "location=${1:?the left URL}")" "${decode[@]}" ! s.sink_left \
  rtspsrc "$(quoted "location=${2:?the right URL}")" "${decode[@]}" ! s.sink_right
