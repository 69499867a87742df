# dist [PLATFORM...]
# Build the self-contained tarballs, npm packages and plugin into build-dist/out

# zig_target PLATFORM: the platforms have npm's names.
zig_target() {
	case $1 in
	linux-x64) echo x86_64-linux-musl ;;
	linux-arm64) echo aarch64-linux-musl ;;
	darwin-x64) echo x86_64-macos.11.0 ;;
	darwin-arm64) echo aarch64-macos.11.0 ;;
	*) return 1 ;;
	esac
}

# cross_file PLATFORM
cross_file() {
	local target
	target=$(zig_target "$1")
	cat <<-END
		[binaries]
		c = ['$root/packages/zig-cc.sh', '-target', '$target']
		ar = '$root/packages/zig-ar.sh'
		[host_machine]
		system = '${1%-*}'
		cpu_family = '${target%%-*}'
		cpu = '${target%%-*}'
		endian = 'little'
		[built-in options]
		c_args = ['-g0', '-ffunction-sections', '-fdata-sections']
		c_link_args = ['-s']
	END
}

# add_licences FOLDER: ours, and those of the libraries that are linked in. zlib's is in its README.
add_licences() {
	local file
	mkdir -p "$1/bundled"
	cp LICENSE "$1"
	for file in subprojects/*/{COPYING,LICENSE,LICENSE-MIT,License} subprojects/zlib-*/README; do
		[ ! -f "$file" ] || cp "$file" "$1/bundled/$(basename "$(dirname "$file")")"
	done
	cp "$(zig env | sed -n 's/.*lib_dir = "\(.*\)",/\1/p')/libc/musl/COPYRIGHT" "$1/bundled/musl"
}

[ $# -gt 0 ] || set -- linux-x64 linux-arm64 darwin-arm64 darwin-x64
for platform in "$@"; do
	zig_target "$platform" >/dev/null ||
		die "there is no platform \"$platform\". They are linux-x64, linux-arm64, darwin-arm64 and darwin-x64."
done

need dist
need_conda zig 0.15.2
python3 -B packages/sources.py
export ZIG_GLOBAL_CACHE_DIR=$root/.cache/zig ZIG_LOCAL_CACHE_DIR=$root/.cache/zig
umask 022

for platform in "$@"; do
	folder=$root/build-dist/$platform
	mkdir -p "$folder"
	[ -f "$folder/cross.ini" ] || cross_file "$platform" >"$folder/cross.ini"
	build "$folder/build" --cross-file "$folder/cross.ini" --prefix / -Dself_contained=true \
		-Ddebug=false -Db_staticpic=false -Db_lundef=false -Db_asneeded=false
	rm -rf "$folder/prefix"
	meson install -C "$folder/build" --no-rebuild --quiet --destdir "$folder/prefix"
	add_licences "$folder/prefix/share/doc/bw"
done

step "Packing"
python3 -B packages/pack.py build-dist "$@"
