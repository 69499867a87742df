project('jansson', 'c', version: '2.14', license: 'MIT', default_options: ['warning_level=0', 'werror=false'])

configure_file(input: 'src/jansson_config.h.in', output: 'jansson_config.h', configuration: {
  'json_inline': 'inline',
  'json_have_long_long': 1,
  'json_have_localeconv': 1,
  'json_have_atomic_builtins': 1,
  'json_have_sync_builtins': 1,
})

# What every system that libbw supports has. The hash seed needs these to be random and thread-safe.
defines = ['-DUSE_URANDOM']
foreach name : ['STDINT_H', 'UNISTD_H', 'FCNTL_H', 'SCHED_H', 'SYS_STAT_H', 'SYS_TIME_H', 'SYS_TYPES_H', 'OPEN',
  'READ', 'CLOSE', 'GETPID', 'GETTIMEOFDAY', 'SCHED_YIELD', 'ATOMIC_BUILTINS']
  defines += '-DHAVE_' + name
endforeach

sources = []
foreach name : ['dump', 'error', 'hashtable', 'hashtable_seed', 'load', 'memory', 'pack_unpack', 'strbuffer',
  'strconv', 'utf', 'value', 'version']
  sources += 'src' / name + '.c'
endforeach

headers = include_directories('.', 'src', is_system: true)
library = static_library('jansson', sources, c_args: defines, include_directories: headers,
  gnu_symbol_visibility: 'hidden')
meson.override_dependency('jansson', declare_dependency(link_with: library, include_directories: headers))
