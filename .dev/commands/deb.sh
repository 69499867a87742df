# deb
# Build the runtime, development and CLI packages into build-deb

[ "$manager" = apt ] || die "Debian packages can only be built on Debian or one of its kin."
need build deb

multiarch=$(dpkg-architecture -qDEB_HOST_MULTIARCH)
architecture=$(dpkg --print-architecture)
# The CLI has a prefix of its own, because Bitwarden's command is also called bw.
home=/usr/lib/better-workflows
build build-deb/build -Dtests=disabled -Dpkgconfig.relocatable=false -Dstrip=true \
	--prefix $home --libdir "/usr/lib/$multiarch" --includedir /usr/include
stage=$root/build-deb/debian
rm -rf "$stage" build-deb/*.deb
umask 022
meson install -C build-deb/build --no-rebuild --quiet --destdir "$stage/all"
version=$(PKG_CONFIG_PATH=$stage/all/usr/lib/$multiarch/pkgconfig pkg-config --modversion libbw)
maintainer=${DEBEMAIL:-$(git log -1 --format='%an <%ae>' 2>/dev/null || echo "$(id -un) <$(id -un)@localhost>")}
cd "$stage" || exit
# dpkg-shlibdeps wants to see a source package.
touch control

# take PACKAGE PATH...: moves files from the install into a package.
take() {
	local package=$1 path
	shift
	for path in "$@"; do
		mkdir -p "$package/$(dirname "${path#all/}")"
		mv "$path" "$package/${path#all/}"
	done
}

# link_cli TARGET PATH: under the name that never clashes.
link_cli() {
	mkdir -p "better-workflows$(dirname "$2")"
	ln -s "$home/$1" "better-workflows$2"
}

take libbw0 all/usr/lib/"$multiarch"/*.so.*
take libbw-dev all/usr/lib/"$multiarch"/* all/usr/include
take better-workflows all$home
link_cli bin/bw /usr/bin/better-workflows
link_cli share/man/man1/bw.1 /usr/share/man/man1/better-workflows.1
link_cli share/man/man5/bw-policy.5 /usr/share/man/man5/bw-policy.5
link_cli share/bash-completion/completions/bw /usr/share/bash-completion/completions/better-workflows
link_cli share/fish/vendor_completions.d/bw.fish /usr/share/fish/vendor_completions.d/better-workflows.fish

for package in libbw0 libbw-dev better-workflows; do
	install -D -m 644 "$root/LICENSE" "$package/usr/share/doc/$package/copyright"
	cp -R "$root/.dev/deb/$package" "$package/DEBIAN"
	chmod -R u=rwX,go=rX "$package/DEBIAN"
	libraries=$(cd .. && find "debian/$package" -type f \( -name '*.so.*' -o -name 'bw-hook-*' -o -path '*/bin/bw' \) \
		-exec dpkg-shlibdeps -O -xlibbw0 -l"$stage/libbw0/usr/lib/$multiarch" {} + 2>/dev/null)
	sed -i -e "s/@VERSION@/$version/" -e "s/@LIBRARIES@/${libraries#*Depends=}/" "$package/DEBIAN/control"
	printf 'Version: %s\nArchitecture: %s\nMaintainer: %s\n' "$version" "$architecture" "$maintainer" \
		>>"$package/DEBIAN/control"
	quietly dpkg-deb --root-owner-group --build "$package" ..
done
ls "$root"/build-deb/*.deb
