json = dependency('nlohmann_json', version: '>= 3.11', required: get_option('json'), include_type: 'system')
yaml = dependency('yaml-cpp', version: '>= 0.7', required: get_option('yaml'), include_type: 'system')
wants_xml = get_option('xml').require(yaml.found(), error_message: 'XML calibration files also need yaml-cpp')
xml = dependency('expat', required: wants_xml, include_type: 'system')

host_sources += files('cube.cpp', 'input_file.cpp', 'npy.cpp', 'regions/line_file.cpp', 'regions/recording.cpp')
if json.found()
  host_sources += files('regions/detail_fields.cpp', 'regions/line.cpp', 'regions/mask_text.cpp')
else
  host_sources += files('regions/line_without_json.cpp')
endif
if yaml.found()
  host_sources += files('calibration/calibration.cpp', 'calibration/cameras.cpp', 'calibration/document.cpp')
  # This is a library of its own so that a change of Expat, as in tools/test-1.28, rebuilds nothing else.
  host_parts += static_library('hipcv-xml', xml.found() ? 'calibration/xml.cpp' : 'calibration/xml_without_expat.cpp',
    include_directories: root,
    dependencies: [xml, yaml],
  )
else
  host_sources += files('calibration/calibration_without_yaml.cpp')
endif
