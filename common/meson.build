host_sources += files(
  'color.cpp',
  'frame.cpp',
  'geometry.cpp',
  'gpu/mirror.cpp',
  'host_kernel.cpp',
  'motion.cpp',
  'simd/target.cpp',
  'thread_pool.cpp',
)
device_sources += files('gpu/device.hip')
