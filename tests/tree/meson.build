executable('snap', 'snap.c', dependencies: core_dep)

if cc.has_header_symbol('sys/syscall.h', 'SYS_newfstatat')
  # It is loaded into git too, which has no sanitizer's runtime.
  shared_module('coarse', 'coarse.c', name_prefix: '', override_options: ['b_sanitize=none'])
endif
