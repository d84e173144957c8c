device_sources = files('common/check.c', 'common/driver.c',
  have_cuda ? ['common/device_cuda.c', 'common/trace.c'] : 'common/device_none.c')

rig_sources = files('rig/calibration.c', 'rig/geometry.c', 'rig/lens.c', 'rig/rig.c')

engine_sources = device_sources + rig_sources + files(
  'align/aligner.c',
  'align/faults.c',
  'align/fit.c',
  'align/monitor.c',
  'align/reference.c',
  'common/arena.c',
  'compare/compare.c',
  'compare/history.c',
  'depth/filter.c',
  'fast/fast.c',
  'fast/reference.c',
  'flow/flow.c',
  'flow/pyramid.c',
  'lattice/bilateral.c',
  'lattice/crf.c',
  'lattice/guided.c',
  'lattice/lattice.c',
  'lattice/reference.c',
  'lattice/refiner.c',
  'picture/brightest.c',
  'picture/keypoints.c',
  'picture/picture.c',
  'picture/render.c',
  'picture/summary.c',
  'rig/camera.c',
  'rig/correction.c',
  'rig/rectifier.c',
  'segtree/reference.c',
  'segtree/segtree.c',
  'sgm/config.c',
  'sgm/reference.c',
  'sgm/sgm.c',
  'sgm/stages.c',
)

# The host's side of the CUDA implementations.
if have_cuda
  engine_sources += files(
    'fast/workspace.c',
    'lattice/tiles.c',
    'lattice/workspace.c',
    'segtree/workspace.c',
    'sgm/workspace.c',
  )
endif

kernel_sources = [
  'sgm/winner.cu',
  'sgm/paths.cu',
  'sgm/census.cu',
  'sgm/filters.cu',
  'sgm/speckle.cu',
  'sgm/stages.cu',
  'align/survey.cu',
  'compare/compare.cu',
  'depth/filter.cu',
  'fast/angles.cu',
  'fast/cells.cu',
  'fast/cull.cu',
  'fast/detect.cu',
  'fast/list.cu',
  'fast/pyramid.cu',
  'fast/rows.cu',
  'flow/flow.cu',
  'lattice/build.cu',
  'lattice/filter.cu',
  'lattice/pixels.cu',
  'lattice/tile_pixels.cu',
  'lattice/tile_vertices.cu',
  'segtree/results.cu',
  'segtree/rounds.cu',
  'picture/pixels.cu',
  'rig/correction.cu',
  'rig/mask.cu',
]

engine_includes = [public_includes, include_directories('.')]
engine_host = static_library('gcv-engines', engine_sources,
  include_directories: engine_includes,
  dependencies: [glib, libm, cudart],
  gnu_symbol_visibility: 'hidden',
)

# nvcc runs as a custom command because older meson's CUDA language cannot link the runtime
# statically, and a plugin that needs libcudart.so does not even register without it.
engine_variants = {}
foreach variant, architecture_flags : cuda_variants
  objects = []
  foreach source : have_cuda ? kernel_sources : []
    stem = variant + '-' + source.underscorify()
    objects += custom_target(
      input: source,
      output: stem + '.o',
      depfile: stem + '.d',
      command: [nvcc, nvcc_flags, architecture_flags,
        '-I' + meson.project_source_root() / 'include', '-I' + meson.current_source_dir(),
        '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@'],
    )
  endforeach
  engine_variants += {variant: declare_dependency(
    sources: objects,
    link_whole: engine_host,
    include_directories: engine_includes,
    dependencies: [glib, libm, cudart],
  )}
endforeach
engines = engine_variants['default']
