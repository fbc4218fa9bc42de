json = dependency('nlohmann_json', version: '>= 3.11', required: get_option('json'), include_type: 'system')
host_sources += files('line_file.cpp', 'recording.cpp', json.found() ? 'line.cpp' : 'line_without_json.cpp')
