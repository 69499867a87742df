project('cmark-gfm', 'c', version: '0.29.0.gfm.6', license: 'BSD-2-Clause',
  default_options: ['warning_level=0', 'werror=false'])

configure_file(input: 'src/cmark-gfm_version.h.in', output: 'cmark-gfm_version.h', configuration: {
  'PROJECT_VERSION_MAJOR': 0,
  'PROJECT_VERSION_MINOR': 29,
  'PROJECT_VERSION_PATCH': 0,
  'PROJECT_VERSION_GFM': 6,
})
configure_file(input: 'src/config.h.in', output: 'config.h', format: 'cmake@',
  configuration: {'HAVE_STDBOOL_H': true, 'HAVE___BUILTIN_EXPECT': true, 'HAVE___ATTRIBUTE__': true})
configure_file(output: 'cmark-gfm_export.h', configuration: {'CMARK_GFM_EXPORT': ''})
configure_file(output: 'cmark-gfm-extensions_export.h', configuration: {'CMARK_GFM_EXTENSIONS_EXPORT': ''})

sources = []
foreach name : ['arena', 'blocks', 'buffer', 'cmark', 'cmark_ctype', 'commonmark', 'footnotes', 'houdini_href_e',
  'houdini_html_e', 'houdini_html_u', 'html', 'inlines', 'iterator', 'latex', 'linked_list', 'man', 'map', 'node',
  'plaintext', 'plugin', 'references', 'registry', 'render', 'scanners', 'syntax_extension', 'utf8', 'xml']
  sources += 'src' / name + '.c'
endforeach
foreach name : ['autolink', 'core-extensions', 'ext_scanners', 'strikethrough', 'table', 'tagfilter', 'tasklist']
  sources += 'extensions' / name + '.c'
endforeach

headers = include_directories('.', 'src', 'extensions', is_system: true)
library = static_library('cmark-gfm', sources, c_args: '-D_DEFAULT_SOURCE', include_directories: headers,
  gnu_symbol_visibility: 'hidden')
meson.override_dependency('libcmark-gfm', declare_dependency(link_with: library, include_directories: headers))
