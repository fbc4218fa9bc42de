host_sources += files(
  'bands.cpp',
  'color.cpp',
  'cpu_quota.cpp',
  'frame.cpp',
  'geometry.cpp',
  'gpu/mirror.cpp',
  'gpu/spare_memory.cpp',
  'input_file.cpp',
  'motion.cpp',
  'padded_rows.cpp',
  'rect_f.cpp',
  'simd/target.cpp',
  'storage.cpp',
  'thread_pool.cpp',
  'tracing.cpp',
)
device_sources += files('gpu/device.hip')
