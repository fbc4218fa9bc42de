element_tests = static_library('element-tests',
  'allocation_test.cpp',
  'batches_test.cpp',
  'caps_test.cpp',
  'chains_test.cpp',
  'changes_test.cpp',
  'chips_test.cpp',
  'detections_test.cpp',
  'device_test.cpp',
  'errors_test.cpp',
  'events_test.cpp',
  'faults_test.cpp',
  'files.cpp',
  'filters_test.cpp',
  'frames.cpp',
  'frames_test.cpp',
  'geometry_test.cpp',
  'main.cpp',
  'marker_test.cpp',
  'meddler.cpp',
  'meddling_test.cpp',
  'metas_test.cpp',
  'mixers_test.cpp',
  'negotiation_test.cpp',
  'pictures_test.cpp',
  'privacy_test.cpp',
  'properties_test.cpp',
  'region_files_test.cpp',
  'resources_test.cpp',
  'specimens.cpp',
  'stash_test.cpp',
  'streams_test.cpp',
  'subjects.cpp',
  'subpixel_test.cpp',
  'support.cpp',
  'traffic_test.cpp',
  'va_decoder_test.cpp',
  'warps_test.cpp',
  'wild_buffers_test.cpp',
  analytics.found() ? 'analytics_test.cpp' : [],
  include_directories: root,
  override_options: ['optimization=0'],
  dependencies: [gstreamer, gst_check, analytics],
)

# GStreamer takes a plugin's name from its file's. With this suffix, no scan of the build folder finds it.
standin_plugin = shared_module('hipcv', plugin_source, '../support/standin/failing_new.cpp', '../support/standin/foreign_kinds.cpp',
  cpp_args: plugin_args,
  link_args: '-Wl,--wrap=_Znwm,--wrap=_ZnwmSt11align_val_t,--wrap=_ZnwmRKSt9nothrow_t',
  name_prefix: 'libgst',
  name_suffix: 'standin',
  dependencies: [plugin_core, standin],
)

# The same tests twice: on the stand-in runtime, and on the real one, which skips with no GPU.
runs = {
  'elements': {'plugin': standin_plugin, 'link_args': sanitizer, 'env': {'GST_TRACERS': 'leaks'}},
  # In one process, since starting a real runtime takes longer than most tests.
  'elements-gpu': {'plugin': plugin, 'link_args': [], 'env': {'CK_FORK': 'no'}},
}
foreach name, run : runs
  program = executable(name, get_option('b_sanitize') == 'thread' ? '../support/glib_for_tsan.cpp' : [],
    link_whole: element_tests,
    link_args: run['link_args'],
    dependencies: [gstreamer, gst_check, analytics, dependency('dl')],
  )
  foreach suffix, half : {'': 'features', '-stress': 'stress'}
    test(name + suffix, program,
      args: half,
      env: gst_test_env + run['env'] + {'HIPCV_PLUGIN': run['plugin'].full_path()},
      depends: run['plugin'],
      timeout: 900,
      priority: 1,  # The longest
    )
  endforeach
endforeach
