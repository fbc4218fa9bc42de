# A folder's plan.cpp, host.cpp and device.hip are found by name. Other files are listed.
operators = {
  'boxes': [],
  'convert': [],
  'flip': [],
  'resample': ['bilinear.hip', 'column_table.cpp', 'rows.cpp', 'taps.cpp'],
  'resize': [],
  'tensor': [],
}

foreach folder, others : operators
  foreach name : ['plan.cpp', 'host.cpp', 'device.hip'] + others
    if name not in others and not fs.exists(folder / name)
      continue
    elif name.endswith('.hip')
      device_sources += files(folder / name)
    elif name == 'host.cpp'
      simd_sources += files(folder / name)
    else
      host_sources += files(folder / name)
    endif
  endforeach
endforeach
