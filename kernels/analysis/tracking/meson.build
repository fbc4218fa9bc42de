host_sources += files('assignment.cpp', 'box_filter.cpp', 'matching.cpp', 'track.cpp', 'tracking.cpp')
