# Each NAME is NAME.c, with first inputs in NAME.seeds: one a line, with printf's escapes.
# `./dev fuzz` builds them with libFuzzer. Other builds only compile them, so that they keep up and are linted.
fuzzing = get_option('c_args').contains('-fsanitize=fuzzer-no-link')
foreach name : ['reader', 'policy', 'ledger', 'runners', 'scripts']
  sources = [name + '.c', 'fuzz.c']
  if fuzzing
    executable('fuzz-' + name, sources, dependencies: core_dep, link_args: '-fsanitize=fuzzer')
  else
    static_library('fuzz-' + name, sources, dependencies: core_dep.partial_dependency(includes: true, compile_args: true))
  endif
endforeach
