elements += files(
  'compositor.cpp',
  'compositor_frames.cpp',
  'key.cpp',
  'mix.cpp',
  'mix_caps.cpp',
  'mix_input.cpp',
  'output_clock.cpp',
  'overlays.cpp',
  'placeholders.cpp',
  'placement.cpp',
  'text.cpp',
)
