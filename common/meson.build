host_sources += files(
  'exec/bands.cpp',
  'exec/cpu_quota.cpp',
  'exec/padded_rows.cpp',
  'exec/planes.cpp',
  'exec/roi.cpp',
  'exec/storage.cpp',
  'exec/thread_pool.cpp',
  'geometry/geometry.cpp',
  'geometry/point_map.cpp',
  'geometry/rect_f.cpp',
  'geometry/tracing.cpp',
  'gpu/runtime/spare_memory.cpp',
  'gpu/synced_buffer.cpp',
  'image/color.cpp',
  'image/frame.cpp',
  'simd/target.cpp',
)
simd_sources += files('exec/copy_host.cpp')
device_sources += files('exec/copy.hip', 'gpu/device.hip')

subdir('files')
