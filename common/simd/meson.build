# Defines `simd_libraries`: two for each SIMD target. They must be linked whole, because each function adds
# itself to its dispatch table and nothing refers to it by name.

# Each target's name in Highway, and a macro that the compiler defines for a processor that has the target.
if host_machine.cpu_family() == 'x86_64'
  known_targets = {
    'avx3_dl': ['HWY_AVX3_DL', '__AVX512VBMI2__'],
    'avx3': ['HWY_AVX3', '__AVX512BW__'],
    'avx2': ['HWY_AVX2', '__AVX2__'],
    'sse4': ['HWY_SSE4', '__SSE4_2__'],
    'emu128': ['HWY_EMU128', '__x86_64__'],
  }
else
  known_targets = {'baseline': ['HWY_STATIC_TARGET', '']}
endif

native_only = get_option('simd_targets') == 'native' and known_targets.keys().length() > 1
simd_targets = []
simd_libraries = []
foreach name, target : known_targets
  if native_only and (simd_targets.length() > 0 or cpp.get_define(target[1], args: '-march=native') == '')
    continue
  endif
  simd_targets += name
  # config.hpp explains -fno-tree-vectorize. Merging equal functions gives GCC 12 false array-bounds warnings.
  flags = ['-DHIPCV_SIMD_TARGET=' + target[0], '-fno-tree-vectorize'] + cpp.get_supported_arguments('-fno-ipa-icf')
  options = unity + (name == 'emu128' ? ['optimization=1'] : [])  # That one only serves processors without SSE4.
  foreach suffix, sources : {'': simd_sources, '-without-vbmi': simd_sources_without_vbmi}
    if name == 'avx3_dl' and suffix != '' and not native_only
      continue
    endif
    simd_libraries += static_library('hipcv-simd-' + name + suffix, sources,
      include_directories: root,
      cpp_args: flags,
      override_options: options,
      dependencies: highway,
    )
  endforeach
endforeach
