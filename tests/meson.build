wanted = get_option('tests')
gtest = dependency('gtest', required: wanted, include_type: 'system')
fibers = dependency('boost', modules: ['context'], required: wanted, include_type: 'system')

reference = declare_dependency(include_directories: root, link_with: static_library('reference',
  'reference/boxes.cpp',
  'reference/color.cpp',
  'reference/flip.cpp',
  'reference/picture.cpp',
  'reference/resample.cpp',
  'support/content.cpp',
  include_directories: root,
  build_by_default: false,
))

if gtest.found() and fibers.found()
  subdir('support/standin')
  subdir('kernels')
endif

if get_option('bench').enabled()
  opencv = declare_dependency(compile_args: '-isystem/usr/include/opencv4', dependencies: [cpp.find_library('opencv_core'), cpp.find_library('opencv_imgproc')])
  subdir('bench')
endif
