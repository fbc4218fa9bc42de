element_tests = static_library('element-tests',
  'base/allocation_test.cpp',
  'pixels/batches_test.cpp',
  'base/caps_test.cpp',
  'detections/chains_test.cpp',
  'base/changes_test.cpp',
  'gpu/chips_test.cpp',
  'pixels/deinterlace_test.cpp',
  'detections/detections_test.cpp',
  'gpu/device_test.cpp',
  'base/errors_test.cpp',
  'base/events_test.cpp',
  'stress/faults_test.cpp',
  'support/files.cpp',
  'pixels/filters_test.cpp',
  'pixels/formats_test.cpp',
  'support/frames.cpp',
  'base/frames_test.cpp',
  'detections/geometry_test.cpp',
  'pixels/hdr_test.cpp',
  'support/main.cpp',
  'detections/marker_test.cpp',
  'support/meddler.cpp',
  'stress/meddling_test.cpp',
  'detections/metas_test.cpp',
  'pixels/mixers_test.cpp',
  'base/negotiation_test.cpp',
  'pixels/pictures_test.cpp',
  'detections/privacy_test.cpp',
  'base/properties_test.cpp',
  'detections/region_files_test.cpp',
  'base/resources_test.cpp',
  'support/specimens.cpp',
  'detections/stash_test.cpp',
  'base/streams_test.cpp',
  'support/subjects.cpp',
  'detections/subpixel_test.cpp',
  'support/support.cpp',
  'gpu/traffic_test.cpp',
  'base/va_decoder_test.cpp',
  'pixels/warps_test.cpp',
  'stress/wild_buffers_test.cpp',
  'analytics/details_test.cpp',
  'analytics/drawing_test.cpp',
  'analytics/hiding_test.cpp',
  'analytics/motion_test.cpp',
  'analytics/track_test.cpp',
  'analytics/zones_test.cpp',
  'base/fusion_test.cpp',
  'pixels/mix_test.cpp',
  'pixels/studio_test.cpp',
  analytics.found() ? 'detections/analytics_test.cpp' : [],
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
  # The tracer names what has leaked only in the debug log.
  'elements': {'plugin': standin_plugin, 'link_args': sanitizer, 'env': {'GST_TRACERS': 'leaks', 'GST_DEBUG': 'GST_TRACER:7'}},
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
      depends: [run['plugin'], models],
      timeout: 900,
      priority: 1,  # The longest
    )
  endforeach
endforeach
