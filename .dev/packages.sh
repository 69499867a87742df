# Installs what the table in .dev/packages lists and this system lacks.

if command -v apt-get >/dev/null; then
	manager=apt
elif command -v brew >/dev/null; then
	manager=brew
	# Homebrew keeps these two out of its shared folders, because macOS has its own.
	PATH=$PATH:$(brew --prefix)/opt/llvm/bin
	PKG_CONFIG_PATH=${PKG_CONFIG_PATH:+$PKG_CONFIG_PATH:}$(brew --prefix)/opt/ncurses/lib/pkgconfig
	export PKG_CONFIG_PATH
else
	manager=none
fi

# present PROBE PACKAGE
present() {
	case $1:$manager in
	run:*) command -v "${1#run:}" ;;
	lib:*) pkg-config --exists "${1#lib:}" ;;
	package:apt) [ "$(dpkg-query -W -f '${db:Status-Status}' "$2")" = installed ] ;;
	package:brew) brew list "$2" ;;
	# With nobody to ask, leave it to Meson to say what is missing.
	package:none) true ;;
	esac >/dev/null 2>&1
}

# missing GROUP...: prints the packages, one a line.
missing() {
	local group probe package formula
	grep -v '^#' "$root/.dev/packages" | while read -r group probe package formula; do
		[ $manager != brew ] || package=$formula
		case " $* " in
		*" $group "*) [ "$package" = - ] || present "$probe" "$package" || echo "$package" ;;
		esac
	done | sort -u
}

as_root() {
	if [ "$(id -u)" = 0 ]; then
		"$@"
	elif command -v sudo >/dev/null; then
		sudo "$@"
	else
		die "installing needs root, and there is no sudo. Install those packages as root, then run this again."
	fi
}

# patient_apt ARGUMENT...: waits ten minutes at most for another program to let go of apt. apt's own
# DPkg::Lock::Timeout covers only one of its locks.
patient_apt() {
	local output waits=0
	until output=$(as_root env LC_ALL=C DEBIAN_FRONTEND=noninteractive apt-get -qq "$@" 2>&1); do
		if [[ $output != *"Could not get lock"* ]] || [ $((waits += 1)) -gt 300 ]; then
			printf '%s\n' "$output" >&2
			return 1
		fi
		[ $waits -gt 1 ] || step "Waiting for another program to finish with apt"
		sleep 2
	done
}

# need GROUP...
# shellcheck disable=SC2086 # The list is split into words on purpose.
need() {
	local packages
	packages=$(missing "$@" | xargs)
	[ -n "$packages" ] || return 0
	[ $manager != none ] ||
		die "found neither apt nor Homebrew. Install your system's equivalents of: $packages"
	step "Installing with $manager: $packages"
	if [ $manager = brew ]; then
		brew install $packages
	else
		# One unreachable source fails the update, although the others may be all that is needed.
		patient_apt update || true
		patient_apt install --no-install-recommends $packages
	fi
}

# private_copy npm|conda PACKAGE FOLDER
private_copy() {
	python3 -B "$root/tests/stories/private_copies.py" "$@"
}

# need_conda PROGRAM [VERSION]: for what Debian lacks. Unless it is on PATH, a private copy comes from conda-forge.
need_conda() {
	local folder=$root/.cache/conda/$1
	! command -v "$1" >/dev/null || return 0
	if [ ! -x "$folder/bin/$1" ]; then
		command -v micromamba >/dev/null || die "this needs $1. Put it on PATH, or install micromamba to fetch it."
		private_copy conda "$1${2:+=$2}" "$folder"
	fi
	PATH=$PATH:$folder/bin
}
