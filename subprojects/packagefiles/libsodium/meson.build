project('libsodium', 'c', version: '1.0.18', license: 'ISC', default_options: ['warning_level=0', 'werror=false'])

subdir('src/libsodium/include/sodium')

# Without the HAVE_ macros of a processor, its files compile to nothing and the portable code is used.
flags = ['-w', '-D_GNU_SOURCE', '-DCONFIGURED=1', '-fno-strict-aliasing', '-fno-strict-overflow',
  '-DNATIVE_@0@_ENDIAN'.format(host_machine.endian().to_upper())]
foreach name : ['TI_MODE', 'INLINE_ASM', 'WEAK_SYMBOLS', 'PTHREAD', 'ATOMIC_OPS', 'SYS_MMAN_H', 'MMAP', 'MPROTECT',
  'MLOCK', 'POSIX_MEMALIGN', 'NANOSLEEP', 'GETPID']
  flags += '-DHAVE_' + name
endforeach
if host_machine.system() == 'linux'
  flags += ['-DHAVE_SYS_RANDOM_H', '-DHAVE_GETRANDOM']
endif

sources = run_command('sh', '-c', 'find src/libsodium -name "*.c" | LC_ALL=C sort', check: true).stdout().split()
headers = include_directories('src/libsodium/include', is_system: true)
library = static_library('sodium', sources, c_args: flags,
  include_directories: [headers, include_directories('src/libsodium/include/sodium')])
meson.override_dependency('libsodium', declare_dependency(link_with: library, include_directories: headers))
