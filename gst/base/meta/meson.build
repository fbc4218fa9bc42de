base += files(
  'geometry_meta.cpp',
  'metas.cpp',
  'region_log.cpp',
  'regions.cpp',
  'stash_meta.cpp',
  analytics.found() ? 'analytics.cpp' : 'analytics_absent.cpp',
)
