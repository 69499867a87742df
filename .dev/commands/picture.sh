# picture
# Paint docs/workspace.png again, from a real screen of bw ui

need build test picture
install_to_scratch
# Meson's own interpreter is the one that the system's Python packages are installed for.
BW=$prefix/bin/bw meson runpython tests/tools/picture.py docs/workspace.png "$@"
