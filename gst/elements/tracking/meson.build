elements += files('step_clock.cpp', 'track.cpp')
