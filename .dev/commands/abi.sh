# abi
# Write this version's ABI baselines, once, when it is released

need build test
install_to_scratch
version=$("$prefix/bin/bw" --version)
version=${version#bw }
folder=tests/abi/${version%.*}
[ ! -e "$folder" ] || die "$folder exists, and a released baseline never changes. Raise the version first."
mkdir "$folder"
for library in libbw libbw-workflow; do
	abidw --headers-dir "$prefix/include/bw" --drop-private-types --drop-undefined-syms --exported-interfaces-only \
		--no-corpus-path --no-comp-dir-path --no-elf-needed --short-locs --type-id-style hash \
		--out-file "$folder/$library.abi" "$prefix/lib/$library.so"
done
echo "Wrote $folder."
