project('libbw', 'c',
  version: '0.2.0',
  license: 'Apache-2.0',
  meson_version: '>= 1.0',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized',
    # The same layout on every system, so that an install works from any prefix and can be moved.
    'libdir=lib', 'pkgconfig.relocatable=true'])

cc = meson.get_compiler('c')
darwin = host_machine.system() == 'darwin'
add_project_arguments(darwin ? '-D_DARWIN_C_SOURCE' : '-D_GNU_SOURCE', '-D_FILE_OFFSET_BITS=64',
  '-DBW_VERSION="@0@"'.format(meson.project_version()), language: 'c')
add_project_arguments(cc.get_supported_arguments('-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes',
  '-Wvla', '-Wno-missing-field-initializers'), language: 'c')

self_contained = get_option('self_contained')
if self_contained
  add_project_arguments('-DBW_SELF_CONTAINED', language: 'c')
  # Each of these then answers for its dependency below.
  foreach name : ['jansson', 'libsodium', 'zlib', 'http-parser', 'libgit2', 'cmark-gfm', 'libyaml', 'ncurses']
    subproject(name)
  endforeach
endif

jansson = dependency('jansson', version: '>= 2.14')
sodium = dependency('libsodium')
threads = dependency('threads')
dl = dependency('dl')
git2 = dependency('libgit2', version: '>= 1.5')
cmark = [dependency('libcmark-gfm')]
# The system's pkg-config file leaves the table extension out; our wrap has it built in.
if cmark[0].type_name() != 'internal'
  cmark += cc.find_library('cmark-gfm-extensions', dirs: cmark[0].get_variable('libdir'))
endif
yaml = dependency('yaml-0.1')
curses = dependency('ncursesw')

# Each host has a folder of this name in bw-hooks.
hosts = ['claude', 'codex', 'gemini', 'qwen', 'pi', 'opencode', 'copilot', 'cursor']

hooks_dir = get_option('libexecdir') / 'bw'
plugins_dir = get_option('datadir') / 'bw'
# Meson leaves a directory absolute only when it lies outside the prefix.
movable = not (hooks_dir.startswith('/') or plugins_dir.startswith('/') or get_option('libdir').startswith('/'))

subdir('libbw')
subdir('bw-hooks')
subdir('bw-cli')

if self_contained
  subdir('packages')
elif get_option('tests').allowed() and not meson.is_subproject()
  subdir('tests')
  subdir('docs/examples')
endif
