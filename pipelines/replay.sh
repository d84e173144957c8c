#!/usr/bin/env bash
# Usage: replay.sh FILE
# Plays a recording of record.sh as a heat map, or into GCV_SINK.
set -euo pipefail
# shellcheck source=pipelines/common.sh
. "$(dirname "$(realpath "$0")")/common.sh"

unpack filesrc "$(quoted "location=${1:?the recording}")" ! gdpdepay
