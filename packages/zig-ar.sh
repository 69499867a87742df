#!/bin/sh
# Meson and make want the archiver as one word.
exec zig ar "$@"
