yaml = dependency('yaml-cpp', version: '>= 0.7', required: get_option('yaml'), include_type: 'system')
wants_xml = get_option('xml').require(yaml.found(), error_message: 'XML calibration files also need yaml-cpp')
xml = dependency('expat', required: wants_xml, include_type: 'system')
calibration_reader = ['calibration_without_yaml.cpp']
if yaml.found()
  calibration_reader = ['calibration.cpp', 'cameras.cpp', 'document.cpp']
  calibration_reader += xml.found() ? 'xml.cpp' : 'xml_without_expat.cpp'
endif

# A folder's plan.cpp, host.cpp and device.hip are found by name. Other files are listed.
# Highway compiles those whose names end in host.cpp.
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
  'warp': ['footprints.cpp', 'position_map.cpp', 'tile_extents_host.cpp'],
  'window': ['runs.cpp'],
}

foreach folder, others : operators
  foreach name : ['plan.cpp', 'host.cpp', 'device.hip'] + others
    if name not in others and not fs.exists(folder / name)
      continue
    elif name.endswith('.hip')
      device_sources += files(folder / name)
    elif name.endswith('host.cpp')
      simd_sources += files(folder / name)
    else
      host_sources += files(folder / name)
    endif
  endforeach
endforeach

subdir('regions')
