project('gst-hipcv', 'cpp',
  version: '0.2.0',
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
host_parts = []  # These are libraries that become part of the one made from host_sources.
simd_sources = []  # These are compiled once for each SIMD target.
simd_sources_without_vbmi = []  # So are these, but AVX3_DL would give them the code that AVX3 does.
device_sources = []  # These are paths from the top of the project.

subdir('common')
subdir('kernels')

# Most of the time for one source goes on its headers, so every build compiles several sources at once.
# A development build takes fewer at once, which makes a small change quicker to rebuild.
unity = ['unity=on', 'unity_size=@0@'.format(get_option('simd_targets') == 'native' ? 4 : 18)]

# These are the same in every build, whatever the GPU.
host_library = static_library('hipcv-host', host_sources,
  include_directories: root,
  override_options: unity,
  link_with: host_parts,
  dependencies: [highway, json, threads, yaml],
)
subdir('common/simd')
host = declare_dependency(
  link_with: host_library,
  link_whole: simd_libraries,
  include_directories: root,
  dependencies: [highway, threads, dependency('dl')],
)

subdir('common/gpu')
subdir('gst')
if not meson.is_subproject() or get_option('tests').enabled()
  subdir('tests')
endif

summary({
  'SIMD targets': simd_targets,
  'GPU': gpu,
  'GPU chips': gpu_archs,
  'GPU compiler': toolchain.get('compiler', []),
} + (gpu == 'amd' ? {'HIP runtime': toolchain.get('runtime', [])} : {}) + features, list_sep: ', ')
