# Makes and enters the environment that holds the compiler and every library. Sourced by ./dev,
# from the repository's root.
#
# The environment lies in the user's cache folder under the hash of the lock, so checkouts with the
# same lock share one, and a changed lock never meets a stale one.

galley_cache=${XDG_CACHE_HOME:-$HOME/.cache}/galley

micromamba_release=https://github.com/mamba-org/micromamba-releases/releases/download/2.9.0-0
micromamba_url=${GALLEY_MICROMAMBA_URL:-$micromamba_release/micromamba-linux-64}
micromamba_pin=366cd9cd8be14df1ab8ed50352a82111082a36686b2d389fdb79a92c3fafb3e3
micromamba_sha256=${GALLEY_MICROMAMBA_SHA256:-$micromamba_pin}

fail() {
    echo "dev: error: $*" >&2
    exit 1
}

sha256_of() {
    sha256sum <"$1" | cut -d' ' -f1
}

download_micromamba() {
    local program=$1 partial=$1.partial.$$ found
    echo "dev: no micromamba, mamba or conda here; getting $micromamba_url" >&2
    mkdir -p "$(dirname "$program")"
    if command -v curl >/dev/null; then
        curl --fail --silent --show-error --location --output "$partial" "$micromamba_url"
    else
        wget --quiet --output-document "$partial" "$micromamba_url"
    fi || {
        rm -f "$partial"
        fail "could not download micromamba; install it, mamba or conda, and run this again"
    }
    found=$(sha256_of "$partial")
    if [[ $found != "$micromamba_sha256" ]]; then
        rm -f "$partial"
        fail "the download's SHA-256 is $found, not $micromamba_sha256; it was deleted"
    fi
    chmod +x "$partial"
    mv "$partial" "$program"
}

# Sets $installer to a program that can make a conda environment.
find_installer() {
    local name
    for name in micromamba mamba conda; do
        installer=$(command -v "$name") && return
    done
    # Under its checksum, so that a new pin is not answered with the old program.
    installer=$galley_cache/micromamba-${micromamba_sha256:0:16}/micromamba
    [[ -x $installer ]] || download_micromamba "$installer"
}

create_environment() {
    local specification=$1 prefix=$2
    find_installer
    rm -rf "$prefix"
    # Older conda has no --yes for this command, so the answer comes from the environment.
    CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true \
        MAMBA_ROOT_PREFIX=${MAMBA_ROOT_PREFIX:-$galley_cache/mamba} \
        "$installer" env create --quiet --prefix "$prefix" --file "$specification" >&2 ||
        fail "$installer could not make the environment from $specification"
}

enter_environment() {
    [[ $(uname -sm) == "Linux x86_64" ]] || fail "the environment is locked for Linux on x86-64"
    export GALLEY_ENV=$galley_cache/env-$(sha256_of environment.lock.yml | cut -c1-16)
    if [[ ! -e $GALLEY_ENV/.complete ]]; then
        mkdir -p "$galley_cache"
        (
            flock 9 # Two checkouts may get here at once.
            [[ -e $GALLEY_ENV/.complete ]] && exit
            echo "dev: making the environment in $GALLEY_ENV (once for each lock)" >&2
            create_environment environment.lock.yml "$GALLEY_ENV"
            touch "$GALLEY_ENV/.complete"
        ) 9>"$galley_cache/environment.lock"
    fi
    GALLEY_ENV=$(cd -P "$GALLEY_ENV" && pwd) # one spelling, since ccache and the lint key on it
    export PATH=$GALLEY_ENV/bin:$PATH
    export PKG_CONFIG_PATH=$GALLEY_ENV/lib/pkgconfig:$GALLEY_ENV/share/pkgconfig
    export CCACHE_DIR=${CCACHE_DIR:-$galley_cache/ccache} CCACHE_BASEDIR=$PWD CCACHE_NOHASHDIR=1
    export PYTHONDONTWRITEBYTECODE=1
}

renew_lock() {
    local scratch=$galley_cache/env-resolving
    create_environment environment.yml "$scratch"
    {
        echo "# Written by ./dev lock from environment.yml."
        "$installer" env export --prefix "$scratch" | grep -Ev '^(name:|prefix:|$)'
    } >environment.lock.yml
    rm -rf "$scratch"
}
