# shellcheck shell=bash
# Functions that each install part of a platform into a cache, and point this shell's builds at it.
ci_dir=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
cache=${XDG_CACHE_HOME:-$HOME/.cache}/gst-cudavision
oldest_cuda=12.0
newest_cuda=13.2
# The release of NVIDIA's wheel that belongs to the newest toolkit.
newest_cuda_runtime=13.2.51

install_packages() {
  "$ci_dir/../toolkit/install-packages" "$@"
}

# Usage: cached FOLDER COMMAND... Fills a folder again unless the same command has filled it whole.
cached() {
  local folder=$1
  shift
  [ -f "$folder/made-by" ] && [ "$(<"$folder/made-by")" = "$*" ] && return
  rm -rf "$folder"
  "$@"
  echo "$*" >"$folder/made-by"
}

conda_prefix() {
  local prefix=$1
  shift
  cached "$prefix" micromamba create -y -p "$prefix" -c conda-forge "$@"
}

# Puts programs on PATH without their neighbours, among which is another Python.
expose() {
  local folder
  folder=$(dirname "$1")/../exposed
  mkdir -p "$folder"
  ln -sf "$@" "$folder"
  PATH=$(realpath "$folder"):$PATH
}

install_wheel() {
  local folder=$1
  shift
  install_packages python3-pip
  /usr/bin/python3 -m pip install -q --root-user-action ignore --no-deps --target "$folder" "$@"
}

use_cuda() {
  conda_prefix "$cache/cuda-$1" "cuda-version=$1" cuda-nvcc-impl
  PATH=$cache/cuda-$1/bin:$PATH
}

use_meson_0_61() {
  cached "$cache/meson-0.61" install_wheel "$cache/meson-0.61" meson==0.61.2
  # Its own launcher would import the distribution's meson.
  printf '#!/usr/bin/python3\nimport sys\nsys.path.insert(0, "%s")\n%s\n' "$cache/meson-0.61" \
    'from mesonbuild.mesonmain import main; sys.exit(main())' >"$cache/meson-0.61/bin/meson"
  PATH=$cache/meson-0.61/bin:$PATH
}

# Usage: use_gstreamer VERSION PACKAGE... The distribution's libraries are hidden, lest the two be mixed.
use_gstreamer() {
  local prefix=$cache/gstreamer-$1
  conda_prefix "$prefix" "gstreamer=$1" gst-plugins-{base,good} libzip yaml zlib zstd "${@:2}"
  expose "$prefix"/bin/gst-*-1.0
  export PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig:$prefix/share/pkgconfig GST_REGISTRY=$prefix/registry.bin
  # The distribution's PyTorch loads its GStreamer.
  export GCV_SKIP_MODULES=torch
}

# The versions of JetPack 6, with the oldest toolkit.
use_oldest_platform() {
  local libdir
  install_packages g++-11 libjson-glib-dev pkg-config
  libdir=$(pkg-config --variable=libdir json-glib-1.0)
  use_gstreamer 1.20 glib=2.72
  # conda-forge's json-glib needs a newer GLib.
  ln -sf "$libdir/libjson-glib-1.0.so.0" "$cache/gstreamer-1.20/lib"
  ln -sf "$libdir/pkgconfig/json-glib-1.0.pc" "$cache/gstreamer-1.20/lib/pkgconfig"
  use_meson_0_61
  use_cuda $oldest_cuda
  export CC=gcc-11 CXX=g++-11
}

use_newest_platform() {
  use_gstreamer 1.28 gst-plugins-bad json-glib expat
  use_cuda $newest_cuda
}

# Unpacks the distribution's arm64 packages into a folder, and leaves the system's own alone.
unpack_arm64_packages() {
  local sysroot=$1 state=$1/apt package
  shift
  local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
    -o "Dir::State=$state" -o "Dir::State::status=$state/status" -o "Dir::Cache=$state")
  mkdir -p "$state"/{lists,archives}/partial
  touch "$state/status"
  "${apt[@]}" update
  "${apt[@]}" install -y --download-only --no-install-recommends "$@"
  for package in "$state"/archives/*.deb; do
    dpkg-deb -x "$package" "$sysroot"
  done
  rm -r "$state"
  find "$sysroot" -lname '/*' -printf "$sysroot%l\0%p\0" | xargs -0rn 2 ln -sfn
}

# Sets cross_file, for meson, and lets qemu-aarch64 run what is built.
use_aarch64() {
  local sysroot=$cache/aarch64 runtime=$cache/aarch64-cudart target=$cache/cuda-$newest_cuda/targets/sbsa-linux
  install_packages g++-aarch64-linux-gnu qemu-user
  cached "$sysroot" unpack_arm64_packages "$sysroot" libgstreamer-plugins-base1.0-dev libjson-glib-dev \
    libyaml-dev libzip-dev libzstd-dev zlib1g-dev
  cached "$runtime" install_wheel "$runtime" --only-binary :all: --platform manylinux2014_aarch64 \
    nvidia-cuda-runtime==$newest_cuda_runtime
  use_cuda $newest_cuda
  # The folder that nvcc uses with an Arm compiler. Only the runtime library differs from the native one.
  mkdir -p "$target"
  ln -sfn ../x86_64-linux/{bin,include,nvvm} "$target"
  ln -sfn "$runtime"/nvidia/cu*/lib "$target"

  cross_file=$sysroot/cross.ini
  cat >"$cross_file" <<END
[binaries]
c = 'aarch64-linux-gnu-gcc'
cpp = 'aarch64-linux-gnu-g++'
ar = 'aarch64-linux-gnu-ar'
strip = 'aarch64-linux-gnu-strip'
pkgconfig = 'pkg-config'

[built-in options]
c_args = ['--sysroot=$sysroot']
cpp_args = c_args
c_link_args = c_args
cpp_link_args = c_args

[properties]
sys_root = '$sysroot'
pkg_config_libdir = ['$sysroot/usr/lib/aarch64-linux-gnu/pkgconfig', '$sysroot/usr/share/pkgconfig']

[host_machine]
system = 'linux'
cpu_family = 'aarch64'
cpu = 'aarch64'
endian = 'little'
END
  export QEMU_LD_PREFIX=$sysroot
}
