#!/usr/bin/env bash
# Usage: receive.sh tcp://SENDER:PORT|rtp://OWN_ADDRESS:PORT
# Shows what send.sh sends as a heat map, or gives it to GCV_SINK.
set -euo pipefail
# shellcheck source=pipelines/common.sh
. "$(dirname "$(realpath "$0")")/common.sh"

parse_address "${1:-}"
if [ "$transport" = tcp ]; then
  unpack tcpclientsrc "host=$host" "port=$port" ! gdpdepay
else
  # The caps are given here, so that no lost packet can hold them back.
  unpack udpsrc "address=$host" "port=$port" buffer-size=8388608 ! \
    "application/x-rtp,media=application,encoding-name=X-GST,clock-rate=90000,caps=(string)\"$(printf application/x-cudavision | base64)\"" ! \
    rtpjitterbuffer latency=50 ! rtpgstdepay
fi
