library_sources = files(
  'core/allocator.c',
  'core/core.c',
  'core/device.c',
  'core/engine_slot.c',
  'core/fields.c',
  'core/filter.c',
  'core/frame.c',
  have_cuda ? 'core/gstcuda.c' : 'core/gstcuda_none.c',
  'core/job.c',
  'core/outlet.c',
  'core/outputs.c',
  'core/pair.c',
  'core/pair_stream.c',
  'core/pairing.c',
  'elements/cudafast.c',
  'elements/cudasgm.c',
  'elements/elements.c',
  'elements/stereo_layout.c',
  'elements/stereo_scene.c',
  'elements/stereotestsrc.c',
  'elements/visionrender.c',
  'metas/disparity.c',
  'metas/keypoints.c',
  'metas/meta.c',
)

libgcv = shared_library('gcv', library_sources,
  dependencies: [engines, gst_base, gst_video, gst_cuda],
  gnu_symbol_visibility: 'hidden',
  # GStreamer cannot unregister a type, so its code must stay loaded.
  link_args: '-Wl,-z,nodelete',
  soversion: 0,
  install: true,
)
gcv = declare_dependency(link_with: libgcv, include_directories: public_includes, dependencies: gst_video)

plugin = shared_module('gstcudavision', 'plugin.c',
  dependencies: gcv,
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: get_option('libdir') / 'gstreamer-1.0',
)
