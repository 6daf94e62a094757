# Fetches packages for tools/toolchain, which sets $prefix and $scratch.

# conda_forge SPEC...: creates $prefix.
conda_forge() {
    local client
    for client in micromamba mamba conda; do
        if command -v "$client" >/dev/null; then
            "$client" create --yes --quiet --prefix "$prefix" --override-channels -c conda-forge "$@"
            return
        fi
    done
    fail "the compilers come from conda-forge. Put micromamba, mamba or conda on PATH."
}

# Runs apt-get on a state of its own, so the system's lists and packages stay as they are.
private_apt() {
    local state=$1
    shift
    mkdir -p "$state/lists/partial" "$state/cache/archives/partial"
    apt-get -qq -o "Dir::State::lists=$state/lists" -o "Dir::Cache=$state/cache" \
        -o Dir::State::status=/dev/null -o Debug::NoLocking=1 -o APT::Sandbox::User="$(id -un)" "$@"
}

debian_mirror() {
    if [[ -n ${TRIARCH_DEBIAN_MIRROR:-} ]]; then
        echo "$TRIARCH_DEBIAN_MIRROR"
        return
    fi
    private_apt "$scratch/system" update >&2 || true
    private_apt "$scratch/system" indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p
}

# debian SUITE download|install FOLDER PACKAGE...: unpacks packages into FOLDER;
# `install` brings their dependencies too.
debian() {
    local suite=$1 verb=$2 folder=$3 state=$scratch/$1 mirror deb
    shift 3
    command -v apt-get >/dev/null || fail "$* come from Debian's archive, which needs apt-get."
    mirror=$(debian_mirror)
    [[ -n $mirror ]] || fail "apt knows no Debian mirror. Name one in TRIARCH_DEBIAN_MIRROR."
    mkdir -p "$state" "$folder"
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main" >"$state/sources.list"
    local sources=(-o "Dir::Etc::sourcelist=$state/sources.list" -o Dir::Etc::sourceparts=/dev/null)
    private_apt "$state" "${sources[@]}" update
    (cd "$state/cache/archives" &&
        private_apt "$state" "${sources[@]}" --yes --download-only --no-install-recommends "$verb" "$@")
    for deb in "$state"/cache/archives/*.deb; do
        dpkg -x "$deb" "$folder"
    done
}
