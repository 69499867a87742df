# The one program of a self-contained build. See programs.c.in.
if not movable or get_option('bindir') != 'bin'
  error('a self-contained build keeps all its folders inside the prefix, and bw in bin')
endif

hook_names = []
hook_rows = ''
parts = []
foreach name, sources : hook_sources
  entry = 'main_of_hook_' + name.underscorify()
  hook_names += 'bw-hook-' + name
  hook_rows += ' EACH("bw-hook-@0@", @1@)'.format(name, entry)
  parts += static_library('bw-hook-' + name, sources, c_args: ['-Dmain=' + entry, '-Wno-missing-prototypes'],
    include_directories: '../bw-hooks/common', link_with: hook_common, dependencies: [libbw_dep, jansson])
endforeach

# Linked whole, so that its table of commands is taken and not libbw's, which lacks the functions.
cli = static_library('bw-cli', cli_sources, c_args: ['-DBW_CLI', '-Dmain=main_of_bw', '-Wno-missing-prototypes'],
  include_directories: '../bw-cli', dependencies: cli_dependencies)

executable('bw', configure_file(input: 'programs.c.in', output: 'programs.c', configuration: {'HOOKS': hook_rows}),
  darwin ? [] : 'malloc.c', c_args: '-fno-builtin',
  link_whole: cli, link_with: parts, dependencies: cli_dependencies, install: true)
meson.add_install_script('name-hooks.sh', get_option('bindir'), hooks_dir, hook_names)
