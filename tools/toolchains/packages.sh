# Fetches packages for tools/toolchain, which sets $home, $prefix and $scratch.

# conda_forge SPEC...: creates $prefix.
conda_forge() {
    local client
    for client in micromamba mamba conda; do
        if command -v "$client" >/dev/null; then
            # One at a time, as they all unpack into the client's package cache.
            flock "$home/conda-forge.lock" \
                "$client" create --yes --quiet --prefix "$prefix" --override-channels -c conda-forge "$@" ||
                fail "$client cannot install $*. Run it without --quiet to see why."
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

# debian_apt SUITE ARGUMENT...: apt-get on one suite, whose lists are fetched once.
debian_apt() {
    local suite=$1 state=$scratch/$1 mirror each
    shift
    local sources=(-o "Dir::Etc::sourcelist=$state/sources.list" -o Dir::Etc::sourceparts=/dev/null)
    if [[ ! -e $state/sources.list ]]; then
        command -v apt-get >/dev/null || fail "some packages come from Debian's archive, which needs apt-get."
        mirror=$(debian_mirror)
        [[ -n $mirror ]] || fail "apt knows no Debian mirror. Name one in TRIARCH_DEBIAN_MIRROR."
        mkdir -p "$state"
        # What is in experimental depends on what is in sid.
        for each in ${suite/experimental/experimental sid}; do
            echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $each main non-free"
        done >"$state/sources.list"
        private_apt "$state" "${sources[@]}" update >&2
    fi
    private_apt "$state" "${sources[@]}" -o "APT::Default-Release=$suite" "$@"
}

# debian_suite PACKAGE VERSION SUITE...: the first suite in which PACKAGE is at VERSION, such as 6.4.
debian_suite() {
    local package=$1 version=$2 suite
    shift 2
    for suite in "$@"; do
        if [[ $(debian_apt "$suite" --print-uris download "$package") == *" ${package}_$version."* ]]; then
            echo "$suite"
            return
        fi
    done
    fail "Debian has $package $version in none of these suites: $*. Name another in tools/toolchains/recipes.sh."
}

# debian SUITE download|install FOLDER PACKAGE...: unpacks packages into FOLDER;
# `install` brings their dependencies too.
debian() {
    local suite=$1 verb=$2 folder=$3 archives=$scratch/$1/cache/archives deb
    shift 3
    mkdir -p "$folder" "$archives"
    (cd "$archives" && debian_apt "$suite" --yes --download-only --no-install-recommends "$verb" "$@")
    for deb in "$archives"/*.deb; do
        dpkg -x "$deb" "$folder"
        rm "$deb"
    done
}
