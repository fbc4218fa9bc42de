# Defines `standin`, which takes the place of `device`. Device code is always under the address sanitiser
# here, unless the whole build has a sanitiser of its own.
sanitizer = get_option('b_sanitize') == 'none' and not meson.is_cross_build() ? ['-fsanitize=address'] : []

as_cpp = generator(find_program('cp'), arguments: ['@INPUT@', '@OUTPUT@'], output: '@PLAINNAME@.cpp')
device_files = []
foreach source : device_sources
  device_files += files(meson.project_source_root() / source)
endforeach

standin_library = static_library('standin',
  'blocks.cpp',
  'chips.cpp',
  'faults.cpp',
  'runtime.cpp',
  as_cpp.process(device_files, preserve_path_from: meson.project_source_root()),
  include_directories: [root, '.'],
  cpp_args: sanitizer + ['-fno-strict-aliasing', '-fno-sanitize=thread'],  # Fibers confuse that one
  override_options: ['optimization=1'],
  dependencies: fibers,
)
standin = declare_dependency(link_whole: standin_library, link_with: runtime_support, link_args: sanitizer, dependencies: fibers)
