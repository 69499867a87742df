# install [--prefix DIR]
# Install bw, its hooks and the library (default: ~/.local)

case $#:${1:-} in
0:) prefix=$HOME/.local ;;
1:--prefix=?*) prefix=${1#--prefix=} ;;
2:--prefix) prefix=$2 ;;
*) die "usage: ./dev install [--prefix DIR]" ;;
esac
case $prefix in
"") die "the prefix is empty." ;;
/*) ;;
# The shell does not expand a tilde after "--prefix=".
\~ | \~/*) prefix=$HOME${prefix#\~} ;;
*) prefix=$caller_dir/$prefix ;;
esac
mkdir -p "$prefix" || die "cannot create $prefix. Choose another --prefix."
prefix=$(cd "$prefix" && pwd)
[ -w "$prefix" ] || die "cannot write to $prefix. Choose another --prefix, or run this as its owner."

need build
install_to "$prefix"

version=$("$prefix/bin/bw" --version)
echo "Installed $version as $prefix/bin/bw."
if ! [ "$(command -v bw)" -ef "$prefix/bin/bw" ]; then
	# shellcheck disable=SC2016 # $PATH is for the person's shell.
	printf 'Put it first on your PATH: export PATH=%q:"$PATH"\n' "$prefix/bin"
fi
