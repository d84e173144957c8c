calibration_sources = files(
  'calibration/basalt.c',
  'calibration/calibration.c',
  'calibration/checks.c',
  'calibration/choices.c',
  'calibration/depthai.c',
  'calibration/document.c',
  'calibration/entries.c',
  'calibration/file.c',
  'calibration/formats.c',
  'calibration/kalibr.c',
  'calibration/kitti.c',
  'calibration/lenses.c',
  'calibration/matlab.c',
  'calibration/middlebury.c',
  'calibration/numpy.c',
  'calibration/opencv.c',
  'calibration/orbslam.c',
  'calibration/pose_checks.c',
  'calibration/recognise.c',
  'calibration/remarks.c',
  'calibration/roles.c',
  'calibration/ros.c',
  'calibration/sizes.c',
  'calibration/syntax.c',
  'calibration/vins.c',
  'calibration/words.c',
  'calibration/yaml.c',
  'calibration/zed.c',
)

pairing_sources = files('pairing/judge.c', 'pairing/pairer.c', 'pairing/queues.c',
  'pairing/rules.c', 'pairing/timeline.c')

json_sources = files('elements/json/numbers.cc', 'elements/json/text.c')

library_sources = calibration_sources + json_sources + pairing_sources + files(
  'base/backlog.c',
  'base/caps.c',
  'base/chain.c',
  'base/core.c',
  'base/encoder.c',
  'base/error.c',
  'base/fields.c',
  'base/filter.c',
  'base/flips.c',
  'base/input_watch.c',
  'base/negotiate.c',
  'base/pair.c',
  'base/pair/flush.c',
  'base/pair/input.c',
  'base/pair/notices.c',
  'base/pair/output.c',
  'base/pair/pad.c',
  'base/pair/properties.c',
  'base/pair/queries.c',
  'base/pair/seek.c',
  'base/pair/task.c',
  'base/process.c',
  'base/settings.c',
  'base/upstream.c',
  'debug.c',
  'elements/analytics.c',
  'elements/cudadepthfilter.c',
  'elements/cudafast.c',
  'elements/cudaframecompare.c',
  'elements/cudapermuto.c',
  'elements/cudasegtree.c',
  'elements/cudasgm.c',
  'elements/elements.c',
  'elements/stereo/alignment.c',
  'elements/stereo/layout.c',
  'elements/stereo/rig.c',
  'elements/stereo/scene.c',
  'elements/stereo/warnings.c',
  'elements/stereotestsrc.c',
  'elements/visionjsonenc.c',
  'elements/visionplyenc.c',
  'elements/visionrender.c',
  'memory/allocator.c',
  'memory/context.c',
  'memory/device.c',
  'memory/fence.c',
  'memory/frame.c',
  'memory/job.c',
  'memory/kinds.c',
  'memory/pool.c',
  'memory/system.c',
  'metas/buffer.c',
  'metas/camera.c',
  'metas/compare.c',
  'metas/disparity.c',
  'metas/keypoints.c',
  'metas/lattice.c',
  'metas/meta.c',
  'metas/metas.c',
  'metas/regions.c',
  'metas/serial.c',
  'outputs/disparity.c',
  'outputs/keypoints.c',
  'outputs/output.c',
  'outputs/regions.c',
  'outputs/stereo.c',
)
if have_cuda
  library_sources += files('memory/nvmm.c', 'memory/nvmm/egl.c', 'memory/nvmm/pool.c',
    'memory/nvmm/surface.c')
endif
if have_gst_cuda
  library_sources += files('memory/cuda.c')
endif

library_dependencies = [engines, gst_base, gst_video, gst_allocators, gst_tag, gst_cuda,
  gst_analytics, yaml, zip, libdl]
libgcv = shared_library('gcv', library_sources,
  dependencies: library_dependencies,
  gnu_symbol_visibility: 'hidden',
  # GStreamer cannot unregister a type, so its code must stay loaded.
  link_args: ['-Wl,-z,nodelete', '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map'],
  link_depends: 'exports.map',
  version: meson.project_version(),
  soversion: 0,
  install: true,
)
gcv = declare_dependency(link_with: libgcv, include_directories: public_includes, dependencies: gst_video)

plugin = shared_module('gstcudavision', 'plugin.c',
  dependencies: gcv,
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: get_option('libdir') / 'gstreamer-1.0',
  install_rpath: '$ORIGIN/..',
)

import('pkgconfig').generate(
  name: 'gcv',
  description: 'The metas and engines of gst-cudavision',
  requires: 'gstreamer-1.0',
  libraries: ['-L${libdir}', '-lgcv'],
)

if find_program('g-ir-scanner', required: get_option('introspection')).found()
  gir = import('gnome').generate_gir(libgcv,
    sources: introspected_headers,
    namespace: 'Gcv',
    nsversion: '1.0',
    includes: 'Gst-1.0',
    header: 'gcv/metas.h',
    export_packages: 'gcv',
    include_directories: public_includes,
    # The scanner asks for the metas' types.
    extra_args: '--add-init-section=extern void gst_init (int *, char ***); ' +
      'g_setenv ("GST_REGISTRY_DISABLE", "yes", TRUE); gst_init (NULL, NULL);',
    fatal_warnings: get_option('werror'),
    install: true,
  )
endif
