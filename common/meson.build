host_sources += files(
  'detections/details.cpp',
  'detections/moving.cpp',
  'exec/chain.cpp',
  'exec/device_step.cpp',
  'exec/driver.cpp',
  'exec/picked_rows.cpp',
  'exec/planes.cpp',
  'exec/planewise_stage.cpp',
  'exec/roi.cpp',
  'exec/storage.cpp',
  'exec/strips.cpp',
  'fusion/device_chain.cpp',
  'fusion/fuse.cpp',
  'fusion/gather.cpp',
  'geometry/geometry.cpp',
  'geometry/point_map.cpp',
  'geometry/rect_f.cpp',
  'geometry/tracing.cpp',
  'gpu/runtime/spare_memory.cpp',
  'gpu/synced_buffer.cpp',
  'image/color.cpp',
  'image/format.cpp',
  'image/frame.cpp',
  'image/light.cpp',
  'image/sample_map.cpp',
  'simd/target.cpp',
  'threads/cpu_quota.cpp',
  'threads/thread_pool.cpp',
  'unwinder.cpp',
)
simd_sources_without_vbmi += files('exec/copy_host.cpp')
simd_sources += files('fusion/gather_host.cpp')
device_sources += ['common/exec/copy.hip', 'common/fusion/gather.hip', 'common/gpu/device.hip']

subdir('files')
