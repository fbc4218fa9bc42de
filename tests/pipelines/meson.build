if has_python and find_program('gst-launch-1.0', required: wanted).found()
  names = ['footage', 'limits', 'docs', 'infer', 'release', 'toolchain']
  programs = [plugin, models]
  if is_variable('kernel_tests')
    names += 'new_operator'
  endif

  gst_app = dependency('gstreamer-app-1.0', required: wanted, include_type: 'system')
  detector = cpp.find_library('opencv_objdetect', required: wanted)
  if opencv.found() and detector.found() and gst_app.found() and find_program('ffmpeg', required: wanted).found()
    names += ['examples', 'replay', 'uploads', 'quality']
    programs += executable('hide_faces', '../../docs/examples/hide_faces.cpp', dependencies: [gstreamer, gst_app, opencv, detector])
  endif

  foreach name : names
    test(name, python,
      args: ['-B', files(name + '_test.py')],
      env: plugin_test_env + {'HIPCV_BUILD': meson.project_build_root()},
      depends: programs,
      timeout: 300,
    )
  endforeach

  if gpu == 'amd'
    rocm_standin = shared_module('amdhip64', '../support/standin/rocm_library.cpp', cpp_args: hip_header_args)
    test('amd-runtime', python,
      args: ['-B', files('amd_runtime_test.py')],
      env: plugin_test_env + {'HIPCV_ROCM_STANDIN': rocm_standin.full_path(), 'HIPCV_CHIP': toolchain['chips'][0]},
      depends: [plugin, rocm_standin],
      timeout: 300,
    )
  endif
endif
