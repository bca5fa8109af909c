# shellcheck shell=bash
# Set-up for tests/run, docs/demo/run, krew/package and .ci/run, which source it from the top
# of the checkout.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/kubectl-sveltos-build
PATH=${KUBEBUILDER_ASSETS:+$KUBEBUILDER_ASSETS:}$PATH:$cache/tools/bin

warn() {
	printf '\n*** %s\n\n' "$*" >&2
}

apt_install() {
	local as_root=(env DEBIAN_FRONTEND=noninteractive)
	[[ $(id -u) == 0 ]] || as_root=(sudo "${as_root[@]}")
	echo "Installing $*" >&2
	local install=("${as_root[@]}" apt-get -qq -o DPkg::Lock::Timeout=300 install -y
		--no-install-recommends "$@")
	# Fetching the lists takes longer than most installs, so it waits until one fails.
	! "${install[@]}" &>/dev/null || return 0
	# One broken third-party source fails the update, yet leaves the other lists fresh.
	"${as_root[@]}" apt-get -qq update >&2 || true
	"${install[@]}" >/dev/null
}

# Installs those of these Debian packages that are missing. Where it cannot, it names them and
# goes on, since the machine may have them in another form.
need_packages() {
	local package missing=()
	if ! command -v apt-get >/dev/null; then
		warn "This step needs your system's equivalents of these Debian packages: $*"
		return
	fi
	for package; do
		[[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *"ok installed"* ]] ||
			missing+=("$package")
	done
	((${#missing[@]} == 0)) || apt_install "${missing[@]}" ||
		warn "Could not install these packages: ${missing[*]}"
}

# need_programs PROGRAM:PACKAGE...: gets from conda-forge the programs that are not on PATH.
need_programs() {
	local pair conda verb=create missing=()
	for pair; do
		command -v "${pair%%:*}" >/dev/null || missing+=("${pair#*:}")
	done
	((${#missing[@]} > 0)) || return 0
	if ! conda=$(command -v micromamba || command -v conda); then
		warn "Neither micromamba nor conda is on PATH to install ${missing[*]}"
		return
	fi
	[[ ! -d $cache/tools/conda-meta ]] || verb=install
	echo "Installing ${missing[*]} from conda-forge into $cache/tools" >&2
	"$conda" "$verb" -q -y -p "$cache/tools" --override-channels -c conda-forge "${missing[@]}" \
		>/dev/null || warn "Could not install ${missing[*]}"
}

need_build_packages() {
	need_packages gcc libc6-dev ccache meson ninja-build pkg-config libcurl4-openssl-dev \
		libjansson-dev libyaml-dev libssl-dev zlib1g-dev libpcre2-dev liblua5.1-0-dev libncurses-dev \
		libutf8proc-dev
}

# The oldest helm that is supported, as helm3, in an environment of its own.
need_oldest_helm() {
	local conda
	! command -v helm3 >/dev/null || return 0
	conda=$(command -v micromamba || command -v conda) || return 0
	echo "Installing helm 3 from conda-forge into $cache/helm3" >&2
	"$conda" create -q -y -p "$cache/helm3" --override-channels -c conda-forge \
		kubernetes-helm=3.16 >/dev/null || warn "Could not install helm 3"
	mkdir -p "$cache/tools/bin"
	ln -sf "$cache/helm3/bin/helm" "$cache/tools/bin/helm3"
}

need_test_tools() {
	need_packages libcmocka-dev python3-pytest python3-pytest-xdist python3-yaml \
		python3-jsonschema etcd-server openssl ca-certificates curl g++ git jq man-db patch tmux \
		tzdata xz-utils
	need_programs etcd:etcd kube-apiserver:kubernetes-server=1.34 kubectl:kubernetes-client=1.34 \
		helm:kubernetes-helm
	need_oldest_helm
}

# Prints a Python that has the tests' modules: one from pyenv or conda misses the distribution's.
test_python() {
	local python
	for python in /usr/bin/python3 python3; do
		if "$python" -c 'import pytest, xdist, yaml, jsonschema' 2>/dev/null; then
			echo "$python"
			return
		fi
	done
	warn "No Python 3 with pytest, pytest-xdist, PyYAML and jsonschema was found"
	return 1
}

# configure DIR [MESON OPTION...]
configure() {
	local output again=()
	[[ ! -f $1/build.ninja ]] || again=(--reconfigure)
	output=$(meson setup ${again[@]+"${again[@]}"} "$@" 2>&1) || {
		echo "$output" >&2
		return 1
	}
}
