gstreamer = []
foreach module : ['gstreamer-1.0', 'gstreamer-base-1.0', 'gstreamer-video-1.0']
  gstreamer += dependency(module, version: '>= 1.22', include_type: 'system')
endforeach
analytics = dependency('gstreamer-analytics-1.0', version: '>= 1.24', required: get_option('analytics'), include_type: 'system')
pango = dependency('pangocairo', required: get_option('pango'), include_type: 'system')

subdir('base')
subdir('elements')

# All of the plugin that is the same whatever the GPU. Whole, because nothing refers to an element by name.
plugin_core = declare_dependency(
  link_whole: static_library('hipcv-gst', base, elements,
    include_directories: root,
    override_options: unity,
    dependencies: [gstreamer, analytics, pango],
  ),
  dependencies: [host, gstreamer, analytics, pango],
)

cuda_memory = get_option('cudamemory').require(gpu == 'nvidia', error_message: 'it needs -Dgpu=nvidia').allowed()
hip_memory = get_option('hipmemory').require(gpu != 'none' and gstreamer[0].version().version_compare('>= 1.28'),
                                              error_message: 'it needs a GPU build, and GStreamer 1.28').allowed()
foreign_args = ['-DHIPCV_HIP_VENDOR=' + (gpu == 'amd' ? '1' : '2')]  # As GstHipVendor numbers them
foreign_args += cuda_memory ? '-DHIPCV_CUDA_MEMORY' : []
foreign_args += hip_memory ? '-DHIPCV_HIP_MEMORY' : []

# The setup summary and the plugin's description list these.
features = {
  'CUDAMemory': cuda_memory,
  'HIPMemory': hip_memory,
  'Calibration files': yaml.found(),
  'XML calibration files': xml.found(),
  'Region files': json.found(),
  'Labels': pango.found(),
  'GstAnalytics': analytics.found(),
}
built = ['GPU: ' + (gpu == 'none' ? gpu : '@0@ (@1@)'.format(gpu, ' '.join(gpu_archs)))]
foreach name, is_built : features
  built += name + ': ' + is_built.to_string('yes', 'no')
endforeach
plugin_source = files('plugin.cpp')
plugin_args = ['-DHIPCV_VERSION="@0@"'.format(meson.project_version()), '-DHIPCV_FEATURES="@0@"'.format(', '.join(built))]

# Under GStreamer's own prefix, go where it looks: on a Debian with no dpkg-dev, Meson's libdir is elsewhere.
plugins_folder = get_option('libdir') / 'gstreamer-1.0'
if get_option('prefix') == gstreamer[0].get_variable('prefix', default_value: '')
  plugins_folder = gstreamer[0].get_variable('pluginsdir')
endif

plugin = shared_library('gsthipcv', plugin_source, 'foreign_kinds.cpp',
  cpp_args: plugin_args + foreign_args,
  dependencies: [plugin_core, device, dependency('dl')],
  install: true,
  install_dir: plugins_folder,
)
meson.add_devenv({'GST_PLUGIN_PATH': meson.current_build_dir()}, method: 'prepend')
meson.override_dependency('gst-hipcv', declare_dependency(variables: {'pluginsdir': meson.current_build_dir()}))
