# shellcheck shell=bash
# What the scripts share. GCV_SINK replaces their window, as in GCV_SINK='visionjsonenc ! fdsink'.
read -ra sink <<<"${GCV_SINK:-videoconvert ! autovideosink}"

refuse() {
  echo "$*" >&2
  exit 2
}

for argument in "$@"; do
  [[ $argument != *\\ ]] ||
    refuse "$argument ends in a backslash, which gst-launch-1.0 cannot take. Rename it"
done

# Prints PROPERTY=VALUE so that gst-launch-1.0 takes all of the value as text.
quoted() {
  local value=${1#*=}
  value=${value//\\/\\\\}
  printf '%s="%s"' "${1%%=*}" "${value//\"/\\\"}"
}

# Puts each PROPERTY=VALUE of "$@" in $settings, quoted. Of two for one property the later wins,
# because gst-launch-1.0 would take the first.
collect_settings() {
  local property name
  local -A places=()
  settings=()
  for property in "$@"; do
    [[ $property =~ ^[a-z][a-z0-9_-]*= ]] || refuse "$property must look like PROPERTY=VALUE"
    name=${property%%=*}
    name=${name//_/-}
    [[ $name != name ]] || refuse "The script names its elements itself. Leave out $property"
    : "${places[$name]:=${#settings[@]}}"
    settings[${places[$name]}]=$(quoted "$name=${property#*=}")
  done
}

# Whether anything in $sink reads the metas, or hands them to another process.
sink_needs_metas() {
  local word
  for word in "${sink[@]}"; do
    [[ $word =~ (^|!)(vision|cuda(sgm|fast|permuto|segtree|framecompare|depthfilter|track)|unixfdsink) ]] && return
  done
  return 1
}

# Has whatever in $sink writes to standard output write to the file descriptor $1 instead.
redirect_sink() {
  local word words=() lacks_fd=false
  for word in "${sink[@]}" !; do
    case $word in
      fdsink) lacks_fd=true ;;
      fd=1) lacks_fd=false word=fd=$1 ;;
      fd=*) lacks_fd=false ;;
      location=/dev/stdout | 'location="/dev/stdout"') word=location=/dev/fd/$1 ;;
      *=*) ;;
      *)
        ! $lacks_fd || words+=("fd=$1")
        lacks_fd=false
        ;;
    esac
    words+=("$word")
  done
  sink=("${words[@]:0:${#words[@]}-1}")
}

# Runs the pipeline in "$@", in which the word SINK stands for $sink.
launch() {
  local results word words=()
  # gst-launch-1.0 prints warnings on standard output, and none with -q.
  exec {results}>&1
  redirect_sink "$results"
  for word in "$@"; do
    if [ "$word" = SINK ]; then words+=("${sink[@]}"); else words+=("$word"); fi
  done
  exec gst-launch-1.0 -e --no-position "${words[@]}" >&2
}

# Runs the sources in "$@" into a cudasgm named s, which has the settings in $properties.
match() {
  local defaults=()
  sink_needs_metas || defaults=(keep-metas=false)
  # shellcheck disable=SC2154
  collect_settings "${defaults[@]}" "${properties[@]}"
  launch cudasgm name=s "${settings[@]}" ! SINK "$@"
}

# Runs the packed frames from the elements in "$@" into GCV_SINK, or into a window as a heat map.
unpack() {
  [ -n "${GCV_SINK:-}" ] || sink=(visionrender ! "${sink[@]}")
  launch "$@" ! visionunpack ! SINK
}

# Usage: run_rig SINK SCRIPT [ARGUMENT...] Runs a script of this folder, or any other, with the
# rectified view going to SINK.
run_rig() {
  [ $# -ge 2 ] || refuse "Name the script of your rig and its arguments, such as stereo-recorded.sh left.mp4 right.mp4"
  GCV_SINK=$1 PATH=$(dirname "$(realpath "$0")"):$PATH exec "${@:2}" output=view
}

# Sets $transport, $host and $port.
# shellcheck disable=SC2034
parse_address() {
  [[ $1 =~ ^(tcp|rtp)://([A-Za-z0-9.:-]+):([0-9]+)$ ]] ||
    refuse "The address is \"$1\", but must look like tcp://HOST:5000 or rtp://HOST:5000"
  transport=${BASH_REMATCH[1]} host=${BASH_REMATCH[2]} port=${BASH_REMATCH[3]}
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
