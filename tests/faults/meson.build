# The linker sends the library's calls through inject.c. Apple's has no such option.
if cc.has_link_argument('-Wl,--wrap=write')
  wrapped = []
  foreach name : ['malloc', 'calloc', 'realloc', 'strdup', 'write', 'pwrite64', 'fsync', 'fdatasync', 'rename',
    'link', 'ftruncate64']
    wrapped += '-Wl,--wrap=' + name
  endforeach
  executable('sweep', 'sweep.c', 'inject.c', dependencies: core_dep, link_args: wrapped)
endif

if not darwin
  shared_module('strike', 'strike.c', name_prefix: '', dependencies: dependency('dl'),
    override_options: ['b_sanitize=none'])
endif
