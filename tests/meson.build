json = dependency('json-glib-1.0', include_type: 'system')
gst_app = dependency('gstreamer-app-1.0', include_type: 'system')
# The C library comes first because conda-forge's 1.20 exports a clock_gettime() that stands still.
gst_check = [cc.find_library('c'), dependency('gstreamer-check-1.0', include_type: 'system')]
test_includes = [include_directories('.'), engine_includes]

# A target in every build, so that the linter knows its flags.
tsan_glib = static_library('tsan-glib', 'support/tsan_glib.c', dependencies: gst_tag, build_by_default: false)

# An archive, so that each program takes only what it calls. Some have the library inside them.
support = declare_dependency(
  link_with: static_library('support',
    'support/digest.c', 'support/image.c', 'support/rig.c', 'support/samples.c', 'support/shot.c',
    'support/testing.c', 'chaos/journal.c', 'chaos/referee.c', 'chaos/schedule.c',
    objects: engine_host.extract_objects(device_sources),
    include_directories: test_includes,
    dependencies: [gst_allocators, gst_app, gst_video, cudart, libm],
  ),
  link_whole: get_option('b_sanitize') == 'thread' ? tsan_glib : [],
  dependencies: [gst_video, cudart, libm],
)
calibration_objects = libgcv.extract_objects(calibration_sources)

# For conformance/allocations.c.
wrapped = []
foreach function : ['g_try_malloc0'] + (have_cuda ? ['cudaMalloc', 'cudaFree', 'cudaHostAlloc', 'cudaFreeHost', 'cudaLaunchKernelExC'] : [])
  wrapped += '-Wl,--wrap=' + function
endforeach

# One binary per build of the kernels. Those from older PTX are for GPU hosts alone.
foreach variant, variant_engines : engine_variants
  executable(variant == 'default' ? 'test-kernels' : 'test-kernels-' + variant,
    'kernels/main.c', 'kernels/fast.c', 'kernels/lattice.c', 'kernels/segtree.c',
    'kernels/mask.c', 'kernels/reshape.c', 'kernels/segtree_cases.c',
    'kernels/compare.cc', 'kernels/graph.c', 'kernels/sgm.c', 'kernels/sgm_cases.c',
    'kernels/sgm_stages.c', 'kernels/guided.c', 'kernels/errors.c', 'kernels/configure.c',
    'kernels/depth_filter.c', 'kernels/picture.c', 'kernels/threads.c', 'kernels/variants.c',
    'kernels/bilateral.c', 'kernels/rectifier.c', 'kernels/refiner.c', 'kernels/sgm_model.c',
    'kernels/aligner.c', 'kernels/correction.c', 'kernels/flow.c', 'kernels/odometry.c', 'kernels/tracker.c',
    'conformance/allocations.c',
    objects: calibration_objects,
    include_directories: [test_includes, include_directories('../gst')],
    dependencies: [variant_engines, support, gst_tag, yaml, zip],
    link_args: wrapped + ['-Wl,--wrap=sched_getaffinity'],
    build_by_default: variant == 'default',
  )
endforeach

executable('test-calibration',
  'calibration/damage.c', 'calibration/doubts.c', 'calibration/formats.c', 'calibration/keys.c',
  'calibration/lenses.c', 'calibration/main.c', 'calibration/numpy.c', 'calibration/public_cases.c',
  'calibration/refusals.c', 'calibration/samples.c',
  objects: [calibration_objects, engine_host.extract_objects(rig_sources)],
  include_directories: [test_includes, include_directories('../gst')],
  dependencies: [support, gst_tag, json, yaml, zip],
)

executable('test-pairing',
  'pairing/jumps.c', 'pairing/main.c', 'pairing/schedule.c', 'pairing/simulation.c',
  objects: libgcv.extract_objects(pairing_sources),
  include_directories: [test_includes, include_directories('../gst')],
  dependencies: support,
)

executable('test-json', 'json/main.c',
  objects: libgcv.extract_objects(json_sources),
  include_directories: [test_includes, include_directories('../gst')],
  dependencies: support,
  link_args: '-Wl,--wrap=g_try_realloc',
)

# This reaches the engines through the shared library, and borrows only its private CUDA helpers.
executable('test-elements',
  'elements/alignment.c',
  'elements/backend.c',
  'elements/backlog.c',
  'elements/buffers.c',
  'elements/chain.c',
  'elements/cudadepthfilter.c',
  'elements/cudafast.c',
  'elements/cudaframecompare.c',
  'elements/cudapermuto.c',
  'elements/cudasegtree.c',
  'elements/cudasgm.c',
  'elements/disparity.c',
  'elements/input_watch.c',
  'elements/live.c',
  'elements/main.c',
  'elements/metas.c',
  'elements/pads.c',
  'elements/pairing.c',
  'elements/rectify.c',
  'elements/registration.c',
  'elements/rtp.c',
  'elements/render.c',
  'elements/seeking.c',
  'elements/stereotestsrc.c',
  include_directories: test_includes,
  dependencies: [gcv, support, gst_allocators, gst_app, gst_check, gst_analytics],
  # The C++ driver would move the C library behind gstreamer-check.
  link_language: 'c',
)

executable('test-chaos',
  'chaos/camera.c', 'chaos/clock.c', 'chaos/main.c', 'chaos/player.c', 'chaos/probes.c',
  'chaos/watchdog.c',
  include_directories: test_includes,
  dependencies: [gcv, support, gst_app],
)

executable('describe-elements', 'compat/describe-elements.c', dependencies: gst_video)

# The application sees only a release's frozen headers. Its helpers are built apart, with today's.
foreach release : import('fs').read('compat/releases.txt').split()
  executable('test-compat-' + release, 'compat/application.c',
    c_args: '-DRELEASE="@0@"'.format(release),
    include_directories: include_directories('compat' / release / 'include', is_system: true),
    link_with: libgcv,
    dependencies: [support, gst_app],
  )
endforeach

# This has the library's objects inside it, so that it can watch and fail their allocations.
executable('test-conformance',
  'conformance/allocations.c',
  'conformance/contexts.c',
  'conformance/endings.c',
  'conformance/endurance.c',
  'conformance/faults.c',
  'conformance/full_device.c',
  'conformance/layouts.c',
  'conformance/main.c',
  'conformance/properties.c',
  'conformance/session.c',
  'conformance/source.c',
  'conformance/streams.c',
  'conformance/subjects.c',
  have_cuda ? ['conformance/integrated.c', 'conformance/nvmm.c', 'conformance/surfaces.c'] : [],
  objects: libgcv.extract_objects(library_sources),
  include_directories: [test_includes, include_directories('../gst')],
  dependencies: [library_dependencies, support, gst_app],
  link_args: wrapped + (have_cuda ? ['-Wl,--wrap=cudaDeviceGetAttribute'] : []),
)

packet_programs = {
  'test-packets': {'sources': 'packets/main.c'},
  # For ./dev fuzz, which builds with clang.
  'fuzz-packets': {'link_args': '-fsanitize=fuzzer', 'build_by_default': false},
}
foreach name, arguments : packet_programs
  executable(name, 'packets/fuzz.c',
    objects: libgcv.extract_objects(library_sources),
    include_directories: [test_includes, include_directories('../gst')],
    dependencies: [library_dependencies, support, gst_app],
    kwargs: arguments,
  )
endforeach

if have_cuda
  executable('bench',
    'bench/alignment.c', 'bench/compare.c', 'bench/depth_filter.c', 'bench/encoders.c',
    'bench/fast.c', 'bench/lattice.c', 'bench/main.c', 'bench/pictures.c',
    'bench/pipelines.c', 'bench/segtree.c', 'bench/sgm.c', 'bench/tracks.c',
    objects: libgcv.extract_objects(library_sources),
    include_directories: test_includes,
    dependencies: [library_dependencies, support, gst_app],
  )
endif

# Green contexts came with CUDA 12.4.
if have_cuda and cc.has_header_symbol('cuda.h', 'cuGreenCtxCreate', dependencies: cudart)
  shared_module('small-gpu', 'support/small_gpu.c',
    dependencies: [cudart.partial_dependency(compile_args: true), dependency('gmodule-2.0', include_type: 'system')],
  )
endif

test('all', find_program('run-tests'),
  env: {'GCV_BUILD_DIR': meson.project_build_root()},
  depends: plugin,
  timeout: 0,
)
