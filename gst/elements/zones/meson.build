elements += files('event_log.cpp', 'zone_scene.cpp', 'zone_watch.cpp', 'zones.cpp')
