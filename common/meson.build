host_sources += files(
  'bands.cpp',
  'color.cpp',
  'frame.cpp',
  'geometry.cpp',
  'gpu/mirror.cpp',
  'motion.cpp',
  'padded_rows.cpp',
  'simd/target.cpp',
  'thread_pool.cpp',
)
device_sources += files('gpu/device.hip')
