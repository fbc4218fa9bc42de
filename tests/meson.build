wanted = get_option('tests')
gtest = dependency('gtest', required: wanted, include_type: 'system')
fibers = dependency('boost', modules: ['context'], required: wanted, include_type: 'system')
gst_check = [
  dependency('gstreamer-check-1.0', required: wanted, include_type: 'system'),
  dependency('gstreamer-controller-1.0', required: wanted, include_type: 'system'),
]

# The user's own registry is left alone. Without GLib's slices, the sanitiser sees every object.
gst_test_env = {
  'GST_REGISTRY': meson.current_build_dir() / 'registry.bin',
  'G_SLICE': 'always-malloc',
  'HIPCV_TEST_MODELS': meson.current_build_dir() / 'models',
}
plugin_test_env = gst_test_env + {'HIPCV_PLUGIN': plugin.full_path()}

# The system's own, which is the one that has the system's modules.
python = find_program('/usr/bin/python3', 'python3', required: wanted)
has_python = (python.found()
  and run_command(python, '-c', 'import gi, numpy, onnx, PIL', check: wanted.enabled()).returncode() == 0)
models = not has_python ? [] : custom_target(
  command: [python, '-B', files('support/make_models.py'), '@OUTPUT@'],
  depend_files: '../docs/examples/make_model.py',
  output: 'models',
  build_by_default: true,
)

# Debian's pkg-config file comes only with all of OpenCV.
opencv_headers = '-isystem/usr/include/opencv4'
opencv = dependency('', required: false)
if not meson.is_cross_build() and cpp.has_header('opencv2/calib3d.hpp', args: opencv_headers, required: wanted.enabled() or get_option('bench').enabled())
  opencv = declare_dependency(
    compile_args: opencv_headers,
    dependencies: [cpp.find_library('opencv_core'), cpp.find_library('opencv_imgproc')],
  )
endif

reference = declare_dependency(include_directories: root, link_with: static_library('reference',
  'reference/color.cpp',
  'reference/deinterlace.cpp',
  'reference/draw/boxes.cpp',
  'reference/draw/joint.cpp',
  'reference/draw/redact.cpp',
  'reference/draw/strokes.cpp',
  'reference/filters.cpp',
  'reference/geometry/flip.cpp',
  'reference/geometry/resample.cpp',
  'reference/geometry/warp.cpp',
  'reference/light.cpp',
  'reference/motion.cpp',
  'reference/picture.cpp',
  'reference/planewise.cpp',
  'reference/tone.cpp',
  'support/content.cpp',
  'reference/draw/layouts.cpp',
  include_directories: root,
  build_by_default: false,
))

if gtest.found() and fibers.found()
  subdir('support/standin')
  subdir('kernels')
  has_all = wanted.require(pango.found() and json.found(), error_message: 'the element tests need Pango and nlohmann-json')
  if gst_check[0].found() and gst_check[1].found() and has_all.allowed()
    subdir('elements')
  endif
endif
subdir('oracles')
subdir('pipelines')

if get_option('bench').allowed()
  subdir('bench')
endif
