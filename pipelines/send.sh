#!/usr/bin/env bash
# Usage: send.sh tcp://OWN_ADDRESS:PORT|rtp://RECEIVER:PORT SCRIPT [ARGUMENT...]
# Runs one of the stereo scripts, and sends its view and results to receive.sh. With TCP it listens,
# and a slow receiver skips frames. GCV_PACK replaces visionpack, as for record.sh.
set -euo pipefail
# shellcheck source=pipelines/common.sh
. "$(dirname "$(realpath "$0")")/common.sh"

parse_address "${1:-}"
if [ "$transport" = tcp ]; then
  link="gdppay ! tcpserversink recover-policy=latest buffers-soft-max=8"
else
  link="rtpgstpay ! udpsink"
fi
run_rig "${GCV_PACK:-visionpack} ! queue ! $link host=$host port=$port sync=false" "${@:2}"
