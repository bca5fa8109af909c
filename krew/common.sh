# shellcheck shell=bash
# Shared by the packaging scripts, which source it from the top of the checkout.

version=v$(sed -n "s/^  version: '\(.*\)',\$/\1/p" meson.build)
dist=$PWD/build/dist

archive_name() {
	echo "kubectl-sveltos_${version}_$1_$2.tar.gz"
}

# pack OS ARCH BINARY LICENCE_DIR. It copies, because krew refuses an archive that holds a link.
pack() {
	local stage
	stage=$(mktemp -d)
	cp "$3" plugin/kubectl_complete-sveltos LICENSE "$stage"
	cp -RL "$4" "$stage/licenses"
	chmod -R u=rwX,go=rX "$stage"
	chmod 755 "$stage"/kubectl*
	mkdir -p "$dist"
	(cd "$stage" && COPYFILE_DISABLE=1 tar --owner=0 --group=0 --numeric-owner -cf - -- *) |
		gzip -9n >"$dist/$(archive_name "$1" "$2")"
	rm -rf "$stage"
	echo "$dist/$(archive_name "$1" "$2")"
}
