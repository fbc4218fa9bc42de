kernel_tests = static_library('kernel-tests',
  '../support/guarded_frame.cpp',
  '../support/harness.cpp',
  'common/roi_test.cpp',
  'batch_test.cpp',
  'boxes_test.cpp',
  'common/common_test.cpp',
  'convert_test.cpp',
  'common/cube_test.cpp',
  'filters_test.cpp',
  'flip_test.cpp',
  'joint_test.cpp',
  'common/map_file_test.cpp',
  'common/synced_buffer_test.cpp',
  'nms_test.cpp',
  'redact_test.cpp',
  'resize_test.cpp',
  'statistics_test.cpp',
  'tensor_test.cpp',
  'common/threads_test.cpp',
  'tone_test.cpp',
  'common/upload_test.cpp',
  'warp_test.cpp',
  'window_test.cpp',
  override_options: ['optimization=1'],
  include_directories: root,
  dependencies: gtest,
)

# The same tests twice: beside the stand-in runtime, and beside the real one, which skips with no GPU.
foreach name, runtime : {'kernels': standin, 'kernels-gpu': device}
  test(name, executable(name, link_whole: kernel_tests, dependencies: [host, runtime, reference, gtest]), timeout: 900)
endforeach
