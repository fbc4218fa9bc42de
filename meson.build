project('gst-hipcv', 'cpp',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: ['cpp_std=c++20', 'optimization=2', 'debug=false', 'b_ndebug=true', 'warning_level=2'],
)

cpp = meson.get_compiler('cpp')
fs = import('fs')

# A fused multiply-add rounds differently, and only some targets have one: results must not depend on that.
add_project_arguments('-ffp-contract=off', '-fvisibility=hidden', '-fvisibility-inlines-hidden', language: 'cpp')

# On ARM, GCC notes each small struct that its versions before 10 passed in another way. We share none with old code.
add_project_arguments(cpp.get_supported_arguments('-Wno-psabi'), language: 'cpp')

# A subproject gets its parent's optimisation, which by default is none. The kernels would then crawl.
if meson.is_subproject() and get_option('optimization') in ['0', 'g']
  add_project_arguments('-O2', '-DNDEBUG', language: 'cpp')
endif

root = include_directories('.')
highway = dependency('libhwy', version: '>= 1.0.3', include_type: 'system')
threads = dependency('threads')

# Each subdirectory adds to these.
host_sources = []
simd_sources = []  # Those that Highway compiles once for each target
device_sources = []

subdir('common')
subdir('kernels')

# These are the same in every build, whatever the GPU.
host_library = static_library('hipcv-host', host_sources, include_directories: root, dependencies: [highway, json, threads, xml, yaml])
simd_library = static_library('hipcv-simd', simd_sources,
  include_directories: root,
  cpp_args: '-fno-tree-vectorize',  # common/simd/config.hpp says why
  override_options: ['unity=off'],  # Each includes itself
  dependencies: highway,
)
host = declare_dependency(
  link_with: [host_library, simd_library],
  include_directories: root,
  dependencies: [highway, threads],
)

subdir('common/gpu')
subdir('gst')
if not meson.is_subproject() or get_option('tests').enabled()
  subdir('tests')
endif

summary({
  'GPU': gpu,
  'GPU chips': gpu_archs,
  'GPU compiler': toolchain.get('compiler', []),
  'HIP runtime': toolchain.get('runtime', []),
} + features, list_sep: ', ')
