# demo
# Watch the gate at work in a scratch repository

need build
install_to_scratch
"$prefix/bin/bw" demo "$@"
