# Finds the CUDA toolkit, and decides what it compiles for and with which host compiler.
have_cuda = false
backends = 'CPU only: nvcc was not found, or cuda is disabled'
cudart = []
# Builds of the kernels by name. Those beside the default serve the tests.
cuda_variants = {'default': []}

nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', required: get_option('cuda'))
if not nvcc.found()
  subdir_done()
endif
cuda_version = run_command(nvcc, '--version', check: true).stdout().split('release ')[1].split(',')[0]
if cuda_version.version_compare('< 12.0')
  error('@0@ is CUDA @1@. Put the nvcc of CUDA 12.0 or later on PATH, or pass -Dcuda=disabled.'.format(
    nvcc.full_path(), cuda_version))
endif

# Machine code also runs on the later GPUs of its major version: 86 on Ada, 100 on 103, and 120 on 121.
# Orin (87) and Thor (110) need their own, and exist only beside an Arm CPU.
usual_architectures = (host_machine.cpu_family() == 'aarch64'
  ? ['75', '80', '86', '87', '90', '100', '110', '120']
  : ['75', '80', '86', '90', '100', '120'])
known_code = run_command(nvcc, '--list-gpu-code', check: true).stdout().split()

architectures = []
if get_option('gpu_architectures') == ['native']
  gpus = cc.run(files('list-gpus.c')[0], dependencies: libdl, name: 'listing the GPUs')
  capabilities = gpus.compiled() ? gpus.stdout().split() : []
  # Ascending from Turing. A GPU that the toolkit does not know gets the nearest one below it.
  nearest = []
  foreach capability : range(75, 1000)
    if 'sm_@0@'.format(capability) in known_code
      nearest = capability.to_string()
    endif
    if capability.to_string() in capabilities and nearest not in architectures
      architectures += nearest
    endif
  endforeach
  if architectures.length() == 0
    if get_option('cuda').enabled()
      error('gpu_architectures is native, but the driver reports no Turing or later GPU.')
    endif
    backends = 'CPU only: the driver reports no Turing or later GPU'
    subdir_done()
  endif
elif get_option('gpu_architectures').length() > 0
  architectures = get_option('gpu_architectures')
  foreach architecture : architectures
    # Without the suffix of an architecture such as 90a.
    if 'sm_' + architecture.strip('af') not in known_code
      error('CUDA @0@ has no sm_@1@. It has @2@.'.format(cuda_version, architecture, ', '.join(known_code)))
    endif
  endforeach
else
  foreach architecture : usual_architectures
    if 'sm_' + architecture in known_code
      architectures += architecture
    endif
  endforeach
endif

machine_code = []
foreach architecture : architectures
  machine_code += '-gencode=arch=compute_@0@,code=sm_@0@'.format(architecture)
endforeach
ptx = '-gencode=arch=compute_@0@,code=compute_@0@'
cuda_variants = {
  'default': machine_code + ptx.format(architectures[-1]),
  'turing': ptx.format('75'),
  'ampere': ptx.format('80'),
}

# A toolkit refuses compilers that are newer than it is, and its refusal names the last that it takes.
default_compiler = meson.get_compiler('cpp').cmd_array()[-1]
preprocess_nothing = ['-E', '-x', 'cu', '/dev/null']
trial = run_command(nvcc, '-ccbin', default_compiler, preprocess_nothing, check: false)
host_compiler = default_compiler
if trial.returncode() != 0
  refusal = trial.stderr().split('gcc versions later than ')
  if refusal.length() == 1
    error('nvcc does not work with @0@. Set CXX to a g++ that it takes.\n@1@'.format(default_compiler, trial.stderr()))
  endif
  newest_gcc = refusal[1].split()[0].split('.')[0].to_int()
  # GCC 9 is the first whose C++17 is complete.
  foreach version : range(9, newest_gcc + 1)
    candidate = find_program('@0@-@1@'.format(meson.is_cross_build() ? default_compiler : 'g++', version),
      required: false)
    if candidate.found()
      host_compiler = candidate.full_path()
    endif
  endforeach
  if host_compiler == default_compiler
    error('CUDA @0@ does not take a compiler as new as @1@. Install g++-@2@, or pass -Dcuda=disabled.'.format(
      cuda_version, default_compiler, newest_gcc))
  endif
endif

# NVIDIA, Debian and conda each lay a toolkit out in their own way, so nvcc is asked where it looks.
cuda_includes = []
cuda_library_dirs = []
dry_run = run_command(nvcc, '-ccbin', host_compiler, '--dryrun', preprocess_nothing, check: true)
foreach line : dry_run.stderr().replace('"', ' ').split('\n')
  foreach word : line.split()
    if line.startswith('#$ INCLUDES=') and word.startswith('-I/')
      cuda_includes += ['-isystem', word.substring(2)]
    elif line.startswith('#$ LIBRARIES=') and word.startswith('-L/')
      cuda_library_dirs += word.substring(2)
    endif
  endforeach
endforeach
cudart = declare_dependency(
  compile_args: cuda_includes,
  dependencies: [
    cc.find_library('cudart_static', dirs: cuda_library_dirs, static: true),
    cc.find_library('rt'),
    libdl,
    dependency('threads'),
  ],
  link_args: '-lstdc++',
)

nvcc_flags = ['-ccbin', host_compiler, '-std=c++17', '-O3', '-DGCV_HAVE_CUDA=1',
  '-Xfatbin=-compress-all', '-Xcompiler=-fPIC,-fvisibility=hidden,-fno-exceptions,-Wall',
  '-isystem', glib.get_variable('includedir') / 'glib-2.0',
  '-isystem', glib.get_variable('libdir') / 'glib-2.0' / 'include']
# Line numbers crash the assembler of CUDA 12.0 for sm_90.
if cuda_version.version_compare('>= 12.1')
  nvcc_flags += '-lineinfo'
endif
if get_option('werror')
  nvcc_flags += ['-Werror=all-warnings', '-Xcompiler=-Werror']
endif

have_cuda = true
backends = 'CPU, and CUDA @0@ for sm_@1@'.format(cuda_version, ', sm_'.join(architectures))
