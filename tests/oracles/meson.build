gtest_main = dependency('gtest', main: true, required: wanted, include_type: 'system')
if opencv.found() and gtest_main.found()
  test('oracles-opencv', executable('oracles-opencv', 'filters_test.cpp', 'opencv_test.cpp', yaml.found() ? ['calibration_test.cpp'] : [],
    cpp_args: '-DHIPCV_READS_XML=@0@'.format(xml.found()),
    override_options: ['optimization=0'],
    dependencies: [host, reference, opencv, cpp.find_library('opencv_calib3d'), gtest_main],
  ))
endif

if has_python
  test('oracles-python', python, args: files('python_test.py'), env: plugin_test_env, depends: plugin, timeout: 300)
endif
