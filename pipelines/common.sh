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

# Prints the caps fields of a camera mode such as 1280x720@30.
mode_fields() {
  if [[ ! $1 =~ ^([0-9]+)x([0-9]+)@([0-9]+)$ ]]; then
    echo "The mode is $1, but must look like 1280x720@30" >&2
    return 2
  fi
  echo "width=${BASH_REMATCH[1]},height=${BASH_REMATCH[2]},framerate=${BASH_REMATCH[3]}/1"
}

# Whether a V4L2 device can give some caps. It captures no frame.
offers() {
  gst-launch-1.0 -q v4l2src "$(quoted "device=$1")" num-buffers=0 ! "$2" ! fakesink &>/dev/null
}

# Adds a V4L2 device in a mode to $cameras, linked to a pad of the matcher.
add_camera() {
  local fields caps decoder=decodebin
  fields=$(mode_fields "$2")
  caps="video/x-raw,$fields;image/jpeg,$fields"
  # decodebin never chooses bayer2rgb.
  if offers "$1" "video/x-bayer,$fields" && ! offers "$1" "$caps"; then
    caps=video/x-bayer,$fields decoder=bayer2rgb
  fi
  cameras+=(v4l2src "$(quoted "device=$1")" ! "$caps" ! "$decoder" ! queue ! "s.$3")
}

match_files() {
  match filesrc "$(quoted "location=$1")" ! decodebin ! videoconvert ! queue ! s.sink_left \
    filesrc "$(quoted "location=$2")" ! decodebin ! videoconvert ! queue ! s.sink_right
}
