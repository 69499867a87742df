project('libgit2', 'c', version: '1.5.1', license: 'GPL-2.0-only WITH GCC-exception-2.0',
  default_options: ['warning_level=0', 'werror=false'])

# libbw only reads and writes local objects, so there is no TLS, SSH or Kerberos.
features = ['-DLIBGIT2_NO_FEATURES_H']
foreach name : ['THREADS', 'ARCH_64', 'USE_NSEC', 'USE_FUTIMENS', 'REGEX_REGCOMP', 'SHA1_COLLISIONDETECT',
  'SHA256_BUILTIN', host_machine.system() == 'darwin' ? 'USE_STAT_MTIMESPEC' : 'USE_STAT_MTIM']
  features += '-DGIT_' + name
endforeach

sources = run_command('sh', '-c', 'LC_ALL=C ls src/libgit2/*.c src/libgit2/*/*.c src/util/*.c src/util/unix/*.c ' +
  'src/util/allocators/*.c src/util/hash/*/*.c', check: true).stdout().split()
headers = include_directories('include', is_system: true)
library = static_library('git2', sources, 'src/util/hash/builtin.c', 'src/util/hash/collisiondetect.c',
  c_args: [features, '-w', '-D_GNU_SOURCE', '-D_FILE_OFFSET_BITS=64', '-DSHA1DC_NO_STANDARD_INCLUDES=1',
    '-DSHA1DC_CUSTOM_INCLUDE_SHA1_C="git2_util.h"', '-DSHA1DC_CUSTOM_INCLUDE_UBC_CHECK_C="git2_util.h"'],
  include_directories: [headers, include_directories('src/libgit2', 'src/util')],
  dependencies: [dependency('zlib'), dependency('http-parser'), dependency('threads')])
meson.override_dependency('libgit2', declare_dependency(link_with: library, include_directories: headers))
