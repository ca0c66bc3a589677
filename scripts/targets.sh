# shellcheck shell=bash
# Sourced after setup.sh and `require_rust`. Gets Rust for other targets, and the tools for the web.

checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
tools=${TAGTONE_TOOLS:-$checkout/target/tools}
own_path=$PATH

# conda_rust VERSION PACKAGE..: puts conda-forge's Rust first on the path.
conda_rust() {
    local prefix=$tools/rust-$1 package verb
    for package in rust "rust-std-$(rustc --print host-tuple)" "${@:2}"; do
        compgen -G "$prefix/conda-meta/$package-$1-*" >/dev/null && continue
        has micromamba || fail "rustup cannot fetch $package, and there is no micromamba to fetch conda-forge's"
        say "installing what is missing: $package $1"
        [[ -d $prefix ]] && verb=install || verb=create
        micromamba "$verb" --quiet --yes --prefix "$prefix" --channel conda-forge --no-deps "$package=$1" >&2
    done
    PATH=$prefix/bin:$own_path
}

# rustup_target TARGET: whether the installed Rust has that standard library, or can get it.
rustup_target() {
    PATH=$own_path
    [[ -d $(rustc --print target-libdir --target "$1") ]] ||
        { has rustup && rustup target add "$1" &>/dev/null; }
}

# rust_for TARGET VERSION: the version is one for which conda-forge has the target.
rust_for() {
    rustup_target "$1" || conda_rust "$2" "rust-std-$1"
    say "$1: $(rustc --version)"
}

# Puts Rust for the browser first on the path, and the wasm-bindgen that Cargo.lock asks for.
use_web() {
    local version
    version=$(sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p;}' "$checkout/Cargo.lock")
    if [[ $(PATH=$tools/bin:$PATH wasm-bindgen --version 2>/dev/null) != "wasm-bindgen $version" ]]; then
        say "installing what is missing: wasm-bindgen $version"
        # Unoptimised, it builds in a third of the time, and is quick enough.
        CARGO_PROFILE_DEV_DEBUG=false cargo install --quiet --debug --root "$tools" \
            --bin wasm-bindgen "wasm-bindgen-cli@$version"
    fi
    rust_for wasm32-unknown-unknown 1.96.0
    PATH=$tools/bin:$PATH
}
