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
  host_sources += files(xml.found() ? 'calibration/xml.cpp' : 'calibration/xml_without_expat.cpp')
else
  host_sources += files('calibration/calibration_without_yaml.cpp')
endif
