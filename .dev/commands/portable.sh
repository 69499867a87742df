# portable
# Cross-compile the library, bw and the hooks for macOS, and lint the GitHub workflow

need build test
need_conda zig
need_conda actionlint
build build -Dtests=enabled
step "Compiling for macOS"
python3 -B tests/tools/compile_for_macos.py build
actionlint .github/workflows/*.yml
