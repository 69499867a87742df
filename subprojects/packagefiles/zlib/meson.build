project('zlib', 'c', version: '1.2.13', license: 'Zlib', default_options: ['warning_level=0', 'werror=false'])

headers = include_directories('.', is_system: true)
library = static_library('z', 'adler32.c', 'crc32.c', 'deflate.c', 'inffast.c', 'inflate.c', 'inftrees.c', 'trees.c',
  'zutil.c', c_args: ['-w', '-Dfdopen=fdopen'])  # or zutil.h takes today's macOS for the classic one
meson.override_dependency('zlib', declare_dependency(link_with: library, include_directories: headers))
