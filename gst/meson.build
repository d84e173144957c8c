calibration_sources = files(
  'calibration/calibration.c',
  'calibration/document.c',
  'calibration/file.c',
  'calibration/formats.c',
  'calibration/kalibr.c',
  'calibration/kitti.c',
  'calibration/middlebury.c',
  'calibration/opencv.c',
  'calibration/ros.c',
  'calibration/syntax.c',
  'calibration/zed.c',
)

library_sources = calibration_sources + files(
  'core/allocator.c',
  'core/core.c',
  'core/device.c',
  'core/encoder.c',
  'core/engine_slot.c',
  'core/failure.c',
  'core/fields.c',
  'core/filter.c',
  'core/frame.c',
  have_cuda ? 'core/gstcuda.c' : 'core/gstcuda_none.c',
  'core/job.c',
  'core/outlet.c',
  'core/outputs.c',
  'core/pair.c',
  'core/pair_ending.c',
  'core/pair_pad.c',
  'core/pair_seek.c',
  'core/pair_stream.c',
  'core/pair_timing.c',
  'core/pairing.c',
  'core/settings.c',
  'elements/cudafast.c',
  'elements/cudaframecompare.c',
  'elements/cudapermuto.c',
  'elements/cudasegtree.c',
  'elements/cudasgm.c',
  'elements/elements.c',
  'elements/stereo_layout.c',
  'elements/stereo_rig.c',
  'elements/stereo_scene.c',
  'elements/stereotestsrc.c',
  'elements/visionjsonenc.c',
  'elements/visionplyenc.c',
  'elements/visionrender.c',
  'metas/analytics.c',
  'metas/compare.c',
  'metas/disparity.c',
  'metas/keypoints.c',
  'metas/lattice.c',
  'metas/meta.c',
  'metas/metas.c',
  'metas/regions.c',
  'metas/serial.c',
)

library_dependencies = [engines, gst_base, gst_video, gst_allocators, gst_tag, gst_cuda,
  gst_analytics, json, yaml]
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
