project('http-parser', 'c', version: '2.9.4', license: 'MIT', default_options: ['warning_level=0', 'werror=false'])

# libbw never asks libgit2 for the network, but libgit2 cannot be built without this.
meson.override_dependency('http-parser', declare_dependency(link_with: static_library('http-parser', 'http_parser.c'),
  include_directories: include_directories('.', is_system: true)))
