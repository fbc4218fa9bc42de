bench_json = dependency('nlohmann_json', required: get_option('bench'), include_type: 'system')
if not bench_json.found()
  subdir_done()
endif

race = declare_dependency(
  link_with: static_library('race', 'agreement.cpp', 'race.cpp', 'report.cpp', include_directories: root, dependencies: bench_json),
  dependencies: bench_json,
)

if get_option('bench').enabled()
  host_rows = files(
    'host/chains.cpp',
    'host/element.cpp',
    'host/host.cpp',
    'host/host_analytics.cpp',
    'host/host_filters.cpp',
    'host/host_geometry.cpp',
    'host/host_tone.cpp',
    'host/host_transcoding.cpp',
    'host/host_motion.cpp',
    'host/host_tracking.cpp',
    'host/host_drawing.cpp',
    'host/jobs.cpp',
    'host/optional_peers.cpp',
    'host/pipeline.cpp',
    'host/sample_files.cpp',
    'host/scalers.cpp',
    'host/scaling.cpp',
    'host/sweep.cpp',
  )
  host_peers = [
    race,
    host,
    gstreamer,
    cpp.find_library('yuv'),
    dependency('gstreamer-check-1.0', include_type: 'system'),
    dependency('libavfilter', include_type: 'system'),
    dependency('libavutil', include_type: 'system'),
    dependency('zimg', include_type: 'system'),
  ]

  prefix = get_option('simd_library')
  simd_headers = prefix == '' ? [] : include_directories(prefix / 'include', is_system: true)
  simd_library = cpp.find_library('Simd',
    dirs: prefix == '' ? [] : [prefix / 'lib', prefix / 'lib64'],
    has_headers: 'Simd/SimdLib.h',
    header_include_directories: simd_headers,
    required: prefix != '',
  )
  summary('Benchmark against Simd', simd_library.found())

  executable('bench-host', host_rows, simd_library.found() ? 'host/simd_peers.cpp' : 'host/simd_peers_absent.cpp',
    include_directories: simd_headers,
    dependencies: [
      host_peers,
      opencv,
      cpp.find_library('opencv_calib3d'),
      cpp.find_library('opencv_dnn'),
      cpp.find_library('opencv_video'),
      simd_library,
    ],
  )

  # bench-host loads this module when HIPCV_BENCH_OPENCV gives its path.
  prefix = get_option('second_opencv')
  if prefix != ''
    second_opencv = []
    foreach name : ['core', 'imgproc', 'calib3d', 'dnn', 'video']
      second_opencv += cpp.find_library('opencv_' + name, dirs: prefix / 'lib')
    endforeach
    shared_module('bench-opencv', host_rows, 'host/opencv_module.cpp', 'host/simd_peers_absent.cpp',
      cpp_args: '-isystem' + prefix / 'include/opencv4',
      dependencies: [host_peers, second_opencv],
    )
  endif
endif

npp = []
if gpu == 'nvidia'
  prefix = get_option('npp') != '' ? get_option('npp') : cuda
  found = true
  foreach name : ['nppc', 'nppial', 'nppicc', 'nppidei', 'nppif', 'nppig', 'nppim', 'nppist', 'nppitc']
    npp += cpp.find_library(name, dirs: [prefix / 'lib64', prefix / 'lib'], required: get_option('npp') != '')
    found = found and npp[-1].found()
  endforeach
  headers = []
  foreach folder : [cuda / 'include', prefix / 'include', prefix / 'targets/x86_64-linux/include']
    headers += '-idirafter' + folder
  endforeach
  npp_sources = [
    'gpu/npp.cpp',
    'gpu/npp_filters.cpp',
    'gpu/npp_geometry.cpp',
  ]
  npp = found ? declare_dependency(sources: npp_sources, compile_args: headers, dependencies: npp) : []
endif

executable('bench-gpu',
  'gpu/gpu.cpp',
  'gpu/gpu_analytics.cpp',
  'gpu/gpu_chains.cpp',
  'gpu/gpu_filters.cpp',
  'gpu/gpu_geometry.cpp',
  'gpu/gpu_motion.cpp',
  'gpu/gpu_drawing.cpp',
  'gpu/gpu_transcoding.cpp',
  dependencies: [race, host, device, npp],
)
