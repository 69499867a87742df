project('jansson', 'c', version: '2.14', license: 'MIT', default_options: ['warning_level=0', 'werror=false'])

configure_file(input: 'src/jansson_config.h.in', output: 'jansson_config.h', configuration: {
  'json_inline': 'inline',
  'json_have_long_long': 1,
  'json_have_localeconv': 1,
  'json_have_atomic_builtins': 1,
  'json_have_sync_builtins': 1,
})

# What every system that libbw supports has. The hash seed needs these to be random and thread-safe.
private = configuration_data({'USE_URANDOM': 1, 'INITIAL_HASHTABLE_ORDER': 3})
foreach name : ['STDINT_H', 'UNISTD_H', 'FCNTL_H', 'SCHED_H', 'SYS_STAT_H', 'SYS_TIME_H', 'SYS_TYPES_H', 'OPEN',
  'READ', 'CLOSE', 'GETPID', 'GETTIMEOFDAY', 'SCHED_YIELD', 'ATOMIC_BUILTINS']
  private.set('HAVE_' + name, 1)
endforeach
configure_file(output: 'jansson_private_config.h', configuration: private)

sources = []
foreach name : ['dump', 'error', 'hashtable', 'hashtable_seed', 'load', 'memory', 'pack_unpack', 'strbuffer',
  'strconv', 'utf', 'value', 'version']
  sources += 'src' / name + '.c'
endforeach

headers = include_directories('.', 'src', is_system: true)
library = static_library('jansson', sources, c_args: '-DHAVE_CONFIG_H', include_directories: headers,
  gnu_symbol_visibility: 'hidden')
meson.override_dependency('jansson', declare_dependency(link_with: library, include_directories: headers))
