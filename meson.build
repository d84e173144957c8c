project('gst-cudavision', ['c', 'cpp'],
  version: '0.2.0',
  license: 'LGPL-2.1-or-later',
  meson_version: '>= 0.61',
  default_options: ['c_std=c11', 'cpp_std=c++17', 'warning_level=2', 'buildtype=release'],
)

cc = meson.get_compiler('c')
gst_version = '>= 1.20'
glib = dependency('glib-2.0', version: '>= 2.72', include_type: 'system')
gst_base = dependency('gstreamer-base-1.0', version: gst_version, include_type: 'system')
gst_video = dependency('gstreamer-video-1.0', version: gst_version, include_type: 'system')
gst_analytics = dependency('gstreamer-analytics-1.0', version: '>= 1.26', required: false,
  include_type: 'system')
gst_allocators = dependency('gstreamer-allocators-1.0', version: gst_version, include_type: 'system')
gst_tag = dependency('gstreamer-tag-1.0', version: gst_version, include_type: 'system')
yaml = dependency('yaml-0.1', include_type: 'system')
zip = dependency('libzip', include_type: 'system')
zlib = dependency('zlib', include_type: 'system')
zstd = dependency('libzstd', include_type: 'system')
libm = cc.find_library('m')
libdl = cc.find_library('dl')
public_includes = include_directories('include')
introspected_headers = files('include/gcv/types.h', 'include/gcv/alignment.h',
  'include/gcv/camera.h', 'include/gcv/fast.h', 'include/gcv/odometry.h', 'include/gcv/tracker.h',
  'include/gcv/segtree.h', 'include/gcv/sgm.h', 'include/gcv/metas.h', 'include/gcv/elements.h')
install_subdir('include/gcv', install_dir: get_option('includedir'))

subdir('toolkit')
gst_cuda = have_cuda ? dependency('gstreamer-cuda-1.0', version: '>= 1.22', required: false, include_type: 'system') : []

have_gst_cuda = have_cuda and gst_cuda.found()
have_avx = host_machine.cpu_family() == 'x86_64' and get_option('avx')

add_project_arguments(
  '-DGCV_HAVE_AVX=@0@'.format(have_avx.to_int()),
  '-DGCV_HAVE_CUDA=@0@'.format(have_cuda.to_int()),
  '-DGCV_HAVE_GST_CUDA=@0@'.format(have_gst_cuda.to_int()),
  '-DGCV_VERSION="@0@"'.format(meson.project_version()),
  '-DGCV_HAVE_ANALYTICS=@0@'.format(gst_analytics.found().to_int()),
  '-DGST_USE_UNSTABLE_API',
  '-Wno-unused-parameter',
  '-Wshadow',
  language: ['c', 'cpp'],
)
add_project_arguments('-Wmissing-prototypes', language: 'c')
# GCC 11 takes an array of structs for the first member of one.
if cc.get_id() == 'gcc' and cc.version().version_compare('< 12')
  add_project_arguments('-Wno-stringop-overread', language: 'c')
endif

subdir('kernels')
subdir('gst')
if get_option('python')
  subdir('python')
endif
if get_option('tests')
  subdir('tests')
endif
if get_option('tests') and have_cuda
  subdir('pipelines')
endif
install_subdir('pipelines', install_dir: get_option('datadir') / 'gst-cudavision', exclude_files: 'meson.build')
install_subdir('docs', install_dir: get_option('datadir') / 'doc' / 'gst-cudavision')
install_data('README.md', 'COPYING', install_dir: get_option('datadir') / 'doc' / 'gst-cudavision')

summary({
  'Backends': backends,
  'GStreamer': gst_base.version(),
})
