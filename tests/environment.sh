# shellcheck shell=bash
# Finds the plugin and the test programs: in GCV_BUILD_DIR, or else in the bundle around this file.
tests_dir=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
build_dir=${GCV_BUILD_DIR:-$(dirname "$tests_dir")}
export GST_PLUGIN_PATH=$build_dir/gst${GST_PLUGIN_PATH:+:$GST_PLUGIN_PATH}
export G_TEST_SRCDIR=$tests_dir GCV_BUILD_DIR=$build_dir
# GCV_TEST_INSTALLED has the tests take the Python package from where pip has put it.
export PYTHONPATH=$tests_dir/pipelines${PYTHONPATH:+:$PYTHONPATH}
[ -n "${GCV_TEST_INSTALLED:-}" ] || export PYTHONPATH=$tests_dir/../python:$PYTHONPATH GCV_LIBRARY=$build_dir/gst/libgcv.so.0
[ -z "${GCV_TEST_SMS:-}" ] || export LD_PRELOAD=$build_dir/tests/libsmall-gpu.so

# A program with the library inside it must not load the plugin too, as it would to fill a stale
# registry on a host that scans in process.
refresh_registry() { gst-inspect-1.0 cudavision >/dev/null; }

# The distribution's packages are not visible to every python3 on PATH.
find_python() { /usr/bin/python3 -c 'import pytest' 2>/dev/null && echo /usr/bin/python3 || echo python3; }
