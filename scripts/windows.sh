# What the `windows` preset needs besides the environment. Sourced by ./dev, after environment.sh.

wine=/usr/lib/wine

enter_windows() {
    if ! command -v x86_64-w64-mingw32-g++-posix >/dev/null ||
        [[ ! -x $wine/wine64 || ! -d /usr/src/googletest ]]; then
        fail "this needs Debian's packages g++-mingw-w64-x86-64-posix, wine64 and googletest"
    fi
    local specification=tests/windows/libraries.yml
    local libraries=$galley_cache/windows-$(sha256_of $specification | cut -c1-16)
    (
        flock 9
        [[ -e $libraries/.complete ]] && exit
        CONDA_SUBDIR=win-64 create_environment $specification "$libraries"
        touch "$libraries/.complete"
    ) 9>"$galley_cache/environment.lock"
    export GALLEY_WINDOWS_LIBRARIES=$libraries/Library

    export WINEPREFIX=$galley_cache/wine WINEPATH=$libraries/Library/bin WINEDEBUG=${WINEDEBUG:--all}
    # Or a new prefix would offer to download Mono and Gecko, and add to the desktop's menus.
    export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
}

# Whoever first runs a program starts Wine's services, which then hold that program's output open.
# They end by themselves, ten seconds after the last test.
start_wine() {
    export LC_ALL=C.UTF-8 # Wine spells the host's file names in the locale's encoding
    mkdir -p "$WINEPREFIX"
    $wine/wineserver --persistent=10 &>/dev/null || true # one is running already
    $wine/wine64 cmd /c exit &>/dev/null || fail "Wine does not start; delete $WINEPREFIX"
}
