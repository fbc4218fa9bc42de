# A folder's plan.cpp, host.cpp and device.hip are found by name. Other files are listed.
# A file whose name ends in host.cpp is compiled once for each SIMD target.
operators = {
  'analysis/count': [],
  'analysis/histogram': [],
  'analysis/motion': [],
  'analysis/nms': [],
  'analysis/statistics': ['chart.cpp'],
  'color/alpha': ['weigher.cpp'],
  'color/convert': ['adapter.cpp', 'gathering.hip', 'route.cpp'],
  'color/curves': [],
  'color/grade': [],
  'color/light': [],
  'color/recolor': [],
  'color/repack': [],
  'draw': ['masks.cpp'],
  'draw/boxes': ['capsule.cpp', 'lettering.cpp', 'skeleton.cpp', 'trails.cpp'],
  'draw/composite': [],
  'draw/redact': ['held_boxes.cpp', 'lead_boxes.cpp', 'polygon.cpp', 'silhouette.cpp'],
  'filter/bilateral': [],
  'filter/boxblur': [],
  'filter/combine': ['frames.cpp'],
  'filter/convolve': [],
  'filter/deinterlace': [],
  'filter/gaussian': [],
  'filter/median': [],
  'filter/morphology': [],
  'filter/shared': ['padded_rows.cpp'],
  'filter/sharpen': [],
  'filter/threshold': [],
  'geometry/batch': [],
  'geometry/flip': [],
  'geometry/remap': ['lens.cpp', 'map_type.cpp'],
  'geometry/resample': ['bilinear.hip', 'taps.cpp', 'host/coarse.cpp', 'host/column_table.cpp', 'host/pair_table.cpp',
                        'host/planes.cpp', 'host/rows.cpp', 'host/tapped_samples.cpp'],
  'geometry/resize': [],
  'geometry/rotate': [],
  'geometry/tensor': [],
  'geometry/warp': ['footprints.cpp', 'position_map.cpp', 'tile_extents_host.cpp'],
  'geometry/window': ['runs.cpp'],
  'draw/blend': [],
  'draw/mix': ['artwork.cpp', 'grid.cpp', 'outline.cpp', 'scaled_input.cpp', 'scaler.cpp', 'visibility.cpp'],
  'draw/premultiply': [],
  'color/key': [],
}

# These permute no bytes across a whole vector, and so gain nothing from the AVX3_DL target.
without_vbmi = ['alpha', 'boxblur', 'boxes', 'combine', 'convolve', 'count', 'deinterlace', 'gaussian', 'key', 'light', 'median',
                'morphology', 'motion', 'nms', 'premultiply', 'redact', 'remap']

foreach folder, others : operators
  foreach name : ['plan.cpp', 'host.cpp', 'device.hip'] + others
    if name not in others and not fs.exists(folder / name)
      continue
    elif name.endswith('.hip')
      device_sources += 'kernels' / folder / name
    elif name.endswith('host.cpp') and fs.name(folder) in without_vbmi
      simd_sources_without_vbmi += files(folder / name)
    elif name.endswith('host.cpp')
      simd_sources += files(folder / name)
    else
      host_sources += files(folder / name)
    endif
  endforeach
endforeach

subdir('analysis/tracking')
subdir('analysis/zones')
subdir('inference')
