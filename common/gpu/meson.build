# Finds the GPU tool chain, and defines `device`: the device kernels and the runtime that they need.

gpu = get_option('gpu')
named_compiler = get_option('gpu_compiler')
rocm = '/opt/rocm'

if gpu in ['auto', 'nvidia']
  nvcc = find_program(named_compiler != '' and gpu == 'nvidia' ? [named_compiler] : ['nvcc', '/usr/local/cuda/bin/nvcc'],
                      required: gpu == 'nvidia')
endif
if gpu in ['auto', 'amd']
  # The newest code generator first: that of Debian 12's hipcc crashes on some kernels.
  amd_compilers = [rocm / 'llvm/bin/clang++', 'clang++-19', 'hipcc']
  hipcc = find_program(named_compiler != '' and gpu == 'amd' ? [named_compiler] : amd_compilers, required: gpu == 'amd')
  amdhip = cpp.find_library('amdhip64', dirs: fs.is_dir(rocm) ? [rocm / 'lib'] : [], required: gpu == 'amd')
endif
if gpu == 'auto'
  can_amd = hipcc.found() and amdhip.found()
  if can_amd and (fs.exists('/dev/kfd') or not nvcc.found())
    gpu = 'amd'
  else
    gpu = nvcc.found() ? 'nvidia' : 'none'
  endif
endif

gpu_archs = get_option('gpu_archs')
gpu_args = ['-std=c++20', '-O3', '-DNDEBUG', '-I' + meson.project_source_root()]
gpu_host_args = ['-fPIC', '-fvisibility=hidden', '-ffp-contract=off', '-Wall', '-Wextra']
if get_option('werror')
  gpu_host_args += '-Werror'
endif

if gpu == 'nvidia'
  gpu_compiler = nvcc
  gpu_archs = gpu_archs.length() > 0 ? gpu_archs : ['sm_75', 'sm_80', 'sm_90']
  gpu_args += ['-x', 'cu', '--expt-relaxed-constexpr', '--fmad=false', '-Xcompiler=' + ','.join(gpu_host_args)]
  gpu_args += get_option('werror') ? ['-Werror', 'all-warnings'] : []
  foreach arch : gpu_archs
    virtual = arch.replace('sm_', 'compute_')
    # The last chip also gets PTX, which the driver compiles for newer ones.
    gpu_args += '-gencode=arch=@0@,code=[@1@]'.format(virtual, arch == gpu_archs[-1] ? arch + ',' + virtual : arch)
  endforeach
  cuda = fs.parent(fs.parent(nvcc.full_path()))
  gpu_runtime = [
    cpp.find_library('cudart_static', dirs: [cuda / 'lib64', cuda / 'lib', '/usr/local/cuda/lib64'], static: true),
    cpp.find_library('dl'),
    cpp.find_library('rt'),
  ]
elif gpu == 'amd'
  gpu_compiler = hipcc
  gpu_archs = gpu_archs.length() > 0 ? gpu_archs : ['gfx90a', 'gfx1030']
  gpu_args += ['-x', 'hip'] + gpu_host_args
  foreach arch : gpu_archs
    gpu_args += '--offload-arch=' + arch
  endforeach
  if not fs.is_dir(rocm)
    # Debian and Ubuntu put ROCm under /usr, where clang does not look for its device libraries.
    gpu_args += '--rocm-path=/usr'
    bitcode = '/usr/lib' / host_machine.cpu_family() + '-linux-gnu/amdgcn/bitcode'
    if fs.is_dir(bitcode) and not ' '.join(get_option('gpu_args')).contains('--rocm-device-lib-path')
      gpu_args += '--rocm-device-lib-path=' + bitcode
    endif
  endif
  gpu_runtime = [amdhip]
endif

if gpu == 'none'
  gpu_archs = []
  device_library = static_library('hipcv-device', 'absent.cpp', include_directories: root)
  gpu_runtime = []
else
  compile_hip = generator(gpu_compiler,
    arguments: gpu_args + get_option('gpu_args') + ['@EXTRA_ARGS@', '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@'],
    output: '@PLAINNAME@.o',
    depfile: '@PLAINNAME@.d',
  )
  device_library = static_library('hipcv-device',
    compile_hip.process(device_sources, preserve_path_from: meson.project_source_root()),
    link_language: 'cpp',
  )
endif

# Whole, because plans refer to device kernels weakly: see HIPCV_DEVICE_FACTORY.
device = declare_dependency(link_whole: device_library, dependencies: gpu_runtime)
