configure_file(input: 'version.h.in', output: 'version.h', configuration: {
  'VERSION': meson.project_version(),
  'SODIUM_LIBRARY_VERSION_MAJOR': 10,
  'SODIUM_LIBRARY_VERSION_MINOR': 3,
  'SODIUM_LIBRARY_MINIMAL_DEF': '',
})
# It names this one as its neighbour.
configure_file(input: 'export.h', output: 'export.h', copy: true)
