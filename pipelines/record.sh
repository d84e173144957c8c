#!/usr/bin/env bash
# Usage: record.sh FILE SCRIPT [ARGUMENT...]
# Runs one of the stereo scripts, and records its view and results for replay.sh. GCV_PACK replaces
# visionpack, as in GCV_PACK='cudafast ! cudatrack ! visionodometry ! visionpack picture=false'.
set -euo pipefail
# shellcheck source=pipelines/common.sh
. "$(dirname "$(realpath "$0")")/common.sh"

[ $# -ge 2 ] || refuse "Usage: record.sh FILE SCRIPT [ARGUMENT...]"
[ ! -s "$1" ] || refuse "$1 exists already. Remove it, or choose another name"
exec {file}>"$1"
run_rig "${GCV_PACK:-visionpack} ! gdppay ! queue ! fdsink fd=$file sync=false" "${@:2}"
