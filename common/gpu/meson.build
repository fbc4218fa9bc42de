# Defines `device`: the device kernels and the runtime that they need.

subdir('toolchain')
gpu_archs = toolchain.get('archs', [])

# The part of the runtime that calls no HIP function. The tests' stand-in GPU uses it too.
runtime_support = static_library('hipcv-runtime', 'runtime/chips.cpp', 'runtime/upload_ring.cpp',
  include_directories: root,
  build_by_default: false,
)

if gpu == 'none'
  device = declare_dependency(link_whole: static_library('hipcv-device', 'runtime/absent.cpp', include_directories: root))
  subdir_done()
endif

gpu_compiler = find_program(toolchain['compiler'][0])
runtime_args = ['-DHIPCV_GPU_CHIPS="@0@"'.format(','.join(toolchain['chips']))]
runtime_link_args = []
runtime_libraries = [dependency('dl')]
if gpu == 'nvidia'
  cuda = fs.parent(fs.parent(gpu_compiler.full_path()))
  runtime_libraries = [
    cpp.find_library('cudart_static', dirs: [cuda / 'lib64', cuda / 'lib', '/usr/local/cuda/lib64'], static: true),
    cpp.find_library('dl'),
    cpp.find_library('rt'),
  ]
else
  hip_header_args = ['-D__HIP_PLATFORM_AMD__']
  foreach folder : toolchain.get('include_folder', [])
    hip_header_args += '-isystem' + folder
  endforeach
  runtime_args += hip_header_args
  foreach folder : toolchain.get('rpath', [])
    runtime_link_args += ['-Wl,--enable-new-dtags', '-Wl,-rpath,' + folder]  # LD_LIBRARY_PATH then comes first
  endforeach
endif

compile_hip = generator(gpu_compiler,
  arguments: toolchain['flags'] + ['@EXTRA_ARGS@', '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@'],
  output: '@PLAINNAME@.o',
  depfile: '@PLAINNAME@.d',
)

# A GPU compiler reads the headers once for the host and once for each chip, so it too gets several sources at once.
device_units = []
includes = []
foreach source : device_sources
  includes += '#include "@0@"'.format(source)
  if includes.length() == 6 or source == device_sources[-1]
    device_units += configure_file(
      input: 'unit.hip.in',
      output: 'unit@0@.hip'.format(device_units.length()),
      configuration: {'INCLUDES': '\n'.join(includes)},
    )
    includes = []
  endif
endforeach

device_library = static_library('hipcv-device', 'runtime/runtime_@0@.cpp'.format(gpu),
  compile_hip.process(device_units),
  include_directories: root,
  cpp_args: runtime_args,
)

# link_whole is needed because plans refer to device kernels weakly: see HIPCV_DEVICE_FACTORY.
device = declare_dependency(
  link_whole: device_library,
  link_with: runtime_support,
  link_args: runtime_link_args,
  dependencies: runtime_libraries,
)
