# A folder's plan.cpp, host.cpp and device.hip are found by name. Other files are listed.
operators = {
  'boxes': [],
  'convert': [],
  'flip': [],
  'resample': ['column_table.cpp', 'stages.cpp', 'taps.cpp'],
  'resize': [],
  'tensor': [],
}

foreach folder, others : operators
  foreach name : ['plan.cpp', 'host.cpp', 'device.hip'] + others
    if name.endswith('.hip') and fs.exists(folder / name)
      device_sources += files(folder / name)
    elif name in others or fs.exists(folder / name)
      host_sources += files(folder / name)
    endif
  endforeach
endforeach
