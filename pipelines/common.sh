# shellcheck shell=bash
# What the scripts share. GCV_SINK replaces their window, as in GCV_SINK='visionjsonenc ! fdsink'.
read -ra sink <<<"${GCV_SINK:-videoconvert ! autovideosink}"

for argument in "$@"; do
  if [[ $argument == *\\ ]]; then
    echo "$argument ends in a backslash, which gst-launch-1.0 cannot take. Rename it" >&2
    exit 2
  fi
done

# Prints PROPERTY=VALUE so that gst-launch-1.0 takes all of the value as text.
quoted() {
  local value=${1#*=}
  value=${value//\\/\\\\}
  printf '%s="%s"' "${1%%=*}" "${value//\"/\\\"}"
}

# Runs the sources in "$@" into a cudasgm named s, which has the settings in $properties.
match() {
  local property settings=()
  # shellcheck disable=SC2154
  for property in "${properties[@]}"; do
    settings+=("$(quoted "$property")")
  done
  exec gst-launch-1.0 -e -q cudasgm name=s "${settings[@]}" ! "${sink[@]}" "$@"
}

# Prints the caps of a camera mode such as 1280x720@30, raw or Motion JPEG.
camera_caps() {
  if [[ ! $1 =~ ^([0-9]+)x([0-9]+)@([0-9]+)$ ]]; then
    echo "The mode is $1, but must look like 1280x720@30" >&2
    return 2
  fi
  local mode=width=${BASH_REMATCH[1]},height=${BASH_REMATCH[2]},framerate=${BASH_REMATCH[3]}/1
  echo "video/x-raw,$mode;image/jpeg,$mode"
}

match_files() {
  match filesrc "$(quoted "location=$1")" ! decodebin ! videoconvert ! queue ! s.sink_left \
    filesrc "$(quoted "location=$2")" ! decodebin ! videoconvert ! queue ! s.sink_right
}
