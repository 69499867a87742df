# shellcheck shell=bash
# What an agent's shell sources before each command, so that bw sees checks and side effects really run.
# It is for bash and zsh, starts no process, and does nothing if any part of bw is missing.

# Run a program through the watcher if both are there; otherwise as if nothing were wrapped.
__bw_run() {
	if [ -x "${__bw_watcher-}" ] && { builtin type -P "$1" || builtin whence -p "$1"; } >/dev/null 2>&1; then
		"$__bw_watcher" "${BASH:-/bin/sh}" "$@"
	else
		command "$@"
	fi
}

# __bw_wrap WATCHER NAME...: the hook before a call leaves a file with such a line for the call's programs.
__bw_wrap() {
	local __bw_name
	__bw_watcher=$1
	for __bw_name in "${@:2}"; do
		# A function would change the answer to these, and would replace a person's own lazy loader.
		case ${BASH_EXECUTION_STRING-}${ZSH_EXECUTION_STRING-} in
		*"command -v $__bw_name"* | *"which $__bw_name"* | *"type $__bw_name"*) continue ;;
		esac
		typeset -f "$__bw_name" >/dev/null 2>&1 ||
			eval "function $__bw_name { __bw_run $__bw_name \"\$@\"; }"
	done
}

__bw_start() {
	local __bw_dir=${XDG_STATE_HOME:-${HOME-}/.local/state}/bw/watch __bw_file
	[ -z "${ZSH_VERSION-}" ] || setopt local_options no_nomatch
	for __bw_file in "$__bw_dir"/calls/*.sh; do
		# shellcheck source=/dev/null
		[ ! -r "$__bw_file" ] || . "$__bw_file" 2>/dev/null || :
	done
	case $PATH in
	"$__bw_dir/bin":*) ;;
	*) [ ! -d "$__bw_dir/bin" ] || PATH=$__bw_dir/bin:$PATH ;;
	esac
}

# Where this file is BASH_ENV, a person's own has been moved aside.
# shellcheck source=/dev/null
[ -z "${BASH_VERSION-}" ] || [ ! -r "${BW_BASH_ENV-}" ] || . "$BW_BASH_ENV"

# Only for a command line, not for a script that BASH_ENV reaches. In POSIX mode a function named ./check.sh
# would end the whole line.
if [ -n "${BASH_EXECUTION_STRING-}${ZSH_EXECUTION_STRING-}" ] && ! shopt -qo posix 2>/dev/null; then
	__bw_start
fi
