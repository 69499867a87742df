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
	# `set -x` shows the line's own commands, and none of ours.
	local __bw_name __bw_quiet='local - && set +x'
	[ -z "${ZSH_VERSION-}" ] || __bw_quiet='setopt local_options no_xtrace'
	__bw_watcher=$1
	for __bw_name in "${@:2}"; do
		# A function would change the answer to these, and would replace a person's own lazy loader.
		case ${BASH_EXECUTION_STRING-}${ZSH_EXECUTION_STRING-} in
		*"command -"[vV]" $__bw_name"* | *"which $__bw_name"* | *"type $__bw_name"*) continue ;;
		*"which -"?" $__bw_name"* | *"type -"?" $__bw_name"* | *"whence $__bw_name"*) continue ;;
		esac
		# With `|| return`, an ERR trap fires once, in the line itself.
		typeset -f "$__bw_name" >/dev/null 2>&1 ||
			eval "function $__bw_name {
				{ $__bw_quiet || :; } 2>/dev/null; __bw_run $__bw_name \"\$@\" || return; }"
	done
}

__bw_start() {
	local __bw_dir=${XDG_STATE_HOME:-${HOME-}/.local/state}/bw/watch __bw_file __bw_restore=
	# A pattern that matches nothing must not end the line.
	if [ -n "${ZSH_VERSION-}" ]; then
		setopt local_options no_nomatch no_csh_null_glob
	elif shopt -q failglob; then
		shopt -u failglob
		__bw_restore=failglob
	fi
	for __bw_file in "$__bw_dir"/calls/*.sh; do
		# shellcheck source=/dev/null
		[ ! -r "$__bw_file" ] || . "$__bw_file" 2>/dev/null || :
	done
	[ -z "$__bw_restore" ] || shopt -s "$__bw_restore"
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
if [ -n "${ZSH_EXECUTION_STRING-}" ] || { [ -n "${BASH_EXECUTION_STRING-}" ] && ! shopt -qo posix; }; then
	__bw_start
fi
