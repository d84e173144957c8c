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
  'common/isa.c',
  'common/threads.c',
  'compare/compare.c',
  'compare/history.c',
  'depth/filter.c',
  'fast/cpu.c',
  'fast/fast.c',
  'fast/reference.c',
  'fast/selection.c',
  'flow/flow.c',
  'flow/pyramid.c',
  'lattice/bilateral.c',
  'lattice/cpu.c',
  'lattice/crf.c',
  'lattice/guided.c',
  'lattice/lattice.c',
  'lattice/reference.c',
  'odometry/fit.c',
  'odometry/odometry.c',
  'picture/brightest.c',
  'picture/keypoints.c',
  'picture/picture.c',
  'picture/render.c',
  'picture/summary.c',
  'refiner/lattice.c',
  'refiner/planes.c',
  'refiner/planes_cpu.c',
  'refiner/refiner.c',
  'rig/camera.c',
  'rig/cloud.c',
  'rig/correction.c',
  'rig/rectifier.c',
  'segtree/borders.c',
  'segtree/cpu.c',
  'segtree/partition.c',
  'segtree/pieces_cpu.c',
  'segtree/reference.c',
  'segtree/reshape.c',
  'segtree/reshape_cpu.c',
  'segtree/reshape_host.c',
  'segtree/reshape_reference.c',
  'segtree/segtree.c',
  'segtree/temporal_reference.c',
  'sgm/config.c',
  'sgm/cpu.c',
  'sgm/narrow_reference.c',
  'sgm/reference.c',
  'sgm/sgm.c',
  'sgm/speckle_cpu.c',
  'sgm/stages.c',
  'track/move_reference.c',
  'track/renew.c',
  'track/tracker.c',
)

# Compiled once for each instruction set. common/isa.c asks the processor for the same features.
vector_sources = files(
  'depth/filter_vector.c',
  'fast/sample_vector.c',
  'fast/search_vector.c',
  'flow/flow_vector.c',
  'flow/pyramid_vector.c',
  'lattice/crf_vector.c',
  'lattice/filter_vector.c',
  'lattice/guided_vector.c',
  'lattice/tile_vector.c',
  'odometry/reprojection_vector.c',
  'picture/convert_vector.c',
  'picture/render_vector.c',
  'picture/warp_vector.c',
  'refiner/fit_vector.c',
  'refiner/votes_vector.c',
  'rig/correction_vector.c',
  'segtree/pixels_vector.c',
  'sgm/census_vector.c',
  'sgm/lines_vector.c',
  'sgm/median_vector.c',
  'sgm/narrow_vector.c',
  'sgm/rows_vector.c',
  'track/move_vector.c',
)
isa_flags = {'baseline': []}
if have_avx
  avx2_flags = ['-mavx2', '-mbmi2', '-mpopcnt']
  isa_flags += {'avx2': avx2_flags, 'avx512': avx2_flags + ['-mavx512bw', '-mavx512vl']}
endif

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
  'sgm/narrow.cu',
  'sgm/candidates.cu',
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
  'fast/levels.cu',
  'fast/list.cu',
  'fast/pyramid.cu',
  'fast/rows.cu',
  'flow/flow.cu',
  'flow/pyramid.cu',
  'lattice/build.cu',
  'lattice/filter.cu',
  'lattice/mean_field.cu',
  'lattice/pixels.cu',
  'lattice/tile_pixels.cu',
  'lattice/tile_vertices.cu',
  'segtree/finish.cu',
  'segtree/follow.cu',
  'segtree/merge.cu',
  'segtree/pieces.cu',
  'segtree/results.cu',
  'segtree/rounds.cu',
  'picture/pixels.cu',
  'picture/summary.cu',
  'refiner/pixels.cu',
  'rig/cloud.cu',
  'rig/correction.cu',
  'rig/mask.cu',
  'track/track.cu',
]

engine_includes = [public_includes, include_directories('.')]
vector_objects = []
foreach isa, flags : isa_flags
  vector_objects += static_library('gcv-' + isa, vector_sources,
    # No fused products, so that all give the same floats. Nothing reads errno or traps.
    c_args: flags + ['-DGCV_ISA_SUFFIX=_' + isa, '-ffp-contract=off', '-fno-math-errno', '-fno-trapping-math'],
    include_directories: engine_includes,
    dependencies: glib,
    gnu_symbol_visibility: 'hidden',
  ).extract_all_objects(recursive: false)
endforeach
engine_host = static_library('gcv-engines', engine_sources,
  objects: vector_objects,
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
