# Defines `gpu`, the vendor that is built for, and `toolchain`, which maps each field of compiler.py's Toolchain to a list.

toolchain = {}
if get_option('gpu') != 'none'
  request = ['--gpu=' + get_option('gpu')] + (get_option('werror') ? ['--werror'] : [])
  if get_option('gpu_compiler') != ''
    named_compiler = find_program(get_option('gpu_compiler'), required: get_option('gpu') != 'auto')
    request += named_compiler.found() ? '--compiler=' + named_compiler.full_path() : []
  endif
  if get_option('gpu') != 'amd'
    nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', required: false)
    request += nvcc.found() ? '--nvcc=' + nvcc.full_path() : []
  endif
  foreach arch : get_option('gpu_archs')
    request += '--arch=' + arch
  endforeach
  foreach flag : get_option('gpu_args')
    request += '--flag=' + flag
  endforeach

  answer = run_command(find_program('python3'), '-B', files('choose.py'), request, check: true).stdout()
  foreach line : answer.strip().split('\n')
    name = line.split('=')[0]
    toolchain += {name: toolchain.get(name, []) + ('\n' + line).replace('\n' + name + '=', '')}
  endforeach
endif

foreach text : toolchain.get('error', [])
  error('-Dgpu=@0@ cannot be built: @1@'.format(get_option('gpu'), text))
endforeach
foreach text : toolchain.get('warnings', [])
  warning(text)
endforeach

gpu = toolchain.get('gpu', ['none'])[0]
if gpu == 'none' and get_option('gpu') == 'auto'
  message('Building without GPU support, since no working GPU tool chain was found')
endif
