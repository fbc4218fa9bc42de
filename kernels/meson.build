yaml = dependency('yaml-cpp', version: '>= 0.7', required: get_option('yaml'), include_type: 'system')
calibration_reader = yaml.found() ? ['calibration.cpp', 'document.cpp'] : ['calibration_without_yaml.cpp']

# A folder's plan.cpp, host.cpp and device.hip are found by name. Other files are listed.
operators = {
  'areas': ['planewise.cpp'],
  'bilateral': [],
  'boxblur': [],
  'boxes': ['lettering.cpp'],
  'combine': ['frames.cpp'],
  'composite': [],
  'convert': ['adapter.cpp'],
  'convolve': [],
  'count': [],
  'curves': [],
  'flip': [],
  'gaussian': [],
  'grade': [],
  'histogram': [],
  'lut': ['cube.cpp'],
  'median': [],
  'morphology': [],
  'nms': [],
  'recolor': [],
  'redact': ['held_boxes.cpp'],
  'remap': ['lens.cpp', 'map_type.cpp', 'npy.cpp'] + calibration_reader,
  'resample': ['batch.cpp', 'batch.hip', 'bilinear.hip', 'column_table.cpp', 'pair_table.cpp', 'planes.cpp', 'rows.cpp', 'taps.cpp'],
  'resize': [],
  'rotate': [],
  'sharpen': [],
  'statistics': ['chart.cpp'],
  'tensor': [],
  'threshold': [],
  'warp': ['footprints.cpp', 'position_map.cpp'],
  'window': ['runs.cpp'],
}

foreach folder, others : operators
  foreach name : ['plan.cpp', 'host.cpp', 'device.hip'] + others
    if name not in others and not fs.exists(folder / name)
      continue
    elif name.endswith('.hip')
      device_sources += files(folder / name)
    elif name == 'host.cpp'
      simd_sources += files(folder / name)
    else
      host_sources += files(folder / name)
    endif
  endforeach
endforeach

subdir('regions')
