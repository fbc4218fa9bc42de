host_sources += files('counter.cpp', 'zones.cpp', json.found() ? 'zone_file.cpp' : 'zone_file_without_json.cpp')
