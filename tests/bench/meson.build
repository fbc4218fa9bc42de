bench_json = dependency('nlohmann_json', required: get_option('bench'), include_type: 'system')
if not bench_json.found()
  subdir_done()
endif

race = declare_dependency(
  link_with: static_library('race', 'race.cpp', 'report.cpp', include_directories: root, dependencies: bench_json),
  dependencies: bench_json,
)

if get_option('bench').enabled()
  executable('bench-host',
    'element.cpp',
    'host.cpp',
    'host_analytics.cpp',
    'host_filters.cpp',
    'host_geometry.cpp',
    'host_tone.cpp',
    'jobs.cpp',
    'pipeline.cpp',
    'sample_files.cpp',
    'scaling.cpp',
    'sweep.cpp',
    dependencies: [
      race,
      host,
      gstreamer,
      opencv,
      cpp.find_library('opencv_calib3d'),
      cpp.find_library('opencv_dnn'),
      cpp.find_library('yuv'),
      dependency('gstreamer-check-1.0', include_type: 'system'),
      dependency('zimg', include_type: 'system'),
    ],
  )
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
    'npp.cpp',
    'npp_filters.cpp',
    'npp_geometry.cpp',
  ]
  npp = found ? declare_dependency(sources: npp_sources, compile_args: headers, dependencies: npp) : []
endif

executable('bench-gpu',
  'gpu.cpp',
  'gpu_analytics.cpp',
  'gpu_filters.cpp',
  'gpu_geometry.cpp',
  dependencies: [race, host, device, npp],
)
