# shellcheck shell=bash
# Sourced by the other scripts. `require NEED..` installs those of the needs that are missing.
# Keep to what bash 3.2 has, for macOS.

say() { printf '%s: %s\n' "${0##*/}" "$*" >&2; }
fail() { say "$@"; exit 1; }
has() { command -v "$1" >/dev/null; }
is_linux() { [[ $(uname -s) == Linux ]]; }

has_ffmpeg_encoders() {
    local encoders encoder
    encoders=$(ffmpeg -hide_banner -encoders 2>/dev/null) || return
    for encoder in libvorbis libmp3lame libopus; do
        [[ $encoders == *" $encoder "* ]] || return
    done
}

has_alsa_pulse_plugin() {
    local folder
    for folder in "$(pkg-config --variable=libdir alsa 2>/dev/null)" /usr/lib /usr/lib64; do
        [[ -e $folder/alsa-lib/libasound_module_pcm_pulse.so ]] && return
    done
    return 1
}

is_met() {
    case $1 in
        alsa-headers) pkg-config --exists alsa 2>/dev/null ;;
        alsa-pulse-plugin) has_alsa_pulse_plugin ;;
        c-linker) has cc ;;
        chromium) has chromium || has chromium-browser || has google-chrome ;;
        ffmpeg) has_ffmpeg_encoders ;;
        libmysofa1) [[ -e /usr/share/libmysofa/MIT_KEMAR_normal_pinna.sofa ]] ;;
        lld) has ld.lld ;;
        nodejs) node -e 'process.exit(+(parseInt(process.versions.node) < 18))' 2>/dev/null ;;
        pulseaudio-utils) has pactl && has parec ;;
        sound-theme-freedesktop) [[ -e /usr/share/sounds/freedesktop/stereo/bell.oga ]] ;;
        *) has "$1" ;;
    esac
}

# packages MANAGER NEED: most needs are named as their package is.
packages() {
    case $1:$2 in
        apt-get:aarch64-linux-gnu-gcc) echo gcc-aarch64-linux-gnu libc6-dev-arm64-cross ;;
        apt-get:alsa-headers) echo libasound2-dev ;;
        apt-get:alsa-pulse-plugin) echo libasound2-plugins ;;
        apt-get:c-linker) echo gcc libc6-dev ;;
        apt-get:chromedriver) echo chromium-driver ;;
        apt-get:qemu-aarch64) echo qemu-user ;;
        apt-get:wine) echo wine wine64 ;;
        apt-get:x86_64-w64-mingw32-gcc) echo gcc-mingw-w64-x86-64-win32 ;;
        dnf:alsa-headers) echo alsa-lib-devel ;;
        dnf:alsa-pulse-plugin) echo alsa-plugins-pulseaudio ;;
        dnf:ffmpeg) echo ffmpeg-free ;;
        dnf:pkg-config) echo pkgconf-pkg-config ;;
        dnf:shellcheck) echo ShellCheck ;;
        pacman:alsa-headers) echo alsa-lib ;;
        pacman:alsa-pulse-plugin) echo alsa-plugins ;;
        pacman:chromedriver) echo chromium ;;
        pacman:pkg-config) echo pkgconf ;;
        pacman:python3) echo python ;;
        pacman:pulseaudio-utils) echo libpulse ;;
        dnf:libmysofa1 | pacman:libmysofa1) echo libmysofa ;;
        *:c-linker) echo gcc ;;
        *) echo "$2" ;;
    esac
}

# Lists needs, for people.
describe() {
    local need
    for need; do
        case $need in
            alsa-headers) need="ALSA's headers" ;;
            alsa-pulse-plugin) need="ALSA's PulseAudio plugin" ;;
            c-linker) need="a C compiler, as cc" ;;
            ffmpeg) need="ffmpeg, with libvorbis, libmp3lame and libopus" ;;
            nodejs) need="Node.js 18 or later" ;;
            pulseaudio-utils) need="pactl and parec" ;;
        esac
        printf '\n  - %s' "$need"
    done
}

unmet() {
    local need
    for need; do
        is_met "$need" || printf '%s ' "$need"
    done
}

as_root() {
    [[ $(id -u) == 0 ]] || set -- sudo "$@"
    say "running: $*"
    "$@"
}

# install_with MANAGER PACKAGE..: never removes a package, as PulseAudio could a desktop's PipeWire.
install_with() {
    case $1 in
        apt-get)
            # One dead source fails the update, while the others may well have the packages.
            as_root apt-get update || say "the update failed; trying with the lists at hand"
            as_root env DEBIAN_FRONTEND=noninteractive \
                apt-get install -y --no-install-recommends --no-remove "${@:2}"
            ;;
        dnf) as_root dnf install -y "${@:2}" ;;
        pacman)
            # Refreshing lists that exist would make this a partial upgrade.
            pacman -Si "$2" &>/dev/null || as_root pacman -Sy || return
            as_root pacman -S --needed --noconfirm "${@:2}"
            ;;
    esac
}

require() {
    local missing manager need names wanted=()
    read -ra missing <<<"$(unmet "$@")"
    [[ ${#missing[@]} -gt 0 ]] || return 0

    for manager in apt-get dnf pacman ''; do
        has "$manager" && break
    done
    if [[ -z $manager ]] || ! is_linux; then
        fail "please install these by hand, and run this again:$(describe "${missing[@]}")"
    fi
    for need in "${missing[@]}"; do
        read -ra names <<<"$(packages "$manager" "$need")"
        wanted+=("${names[@]}")
    done
    if [[ $(id -u) != 0 ]] && ! has sudo; then
        fail "there is no sudo; as root, install these with $manager: ${wanted[*]}"
    fi

    say "installing what is missing: ${wanted[*]}"
    install_with "$manager" "${wanted[@]}" ||
        fail "$manager failed; please install these by hand, and run this again: ${wanted[*]}"
    read -ra missing <<<"$(unmet "$@")"
    [[ ${#missing[@]} -eq 0 ]] ||
        fail "still missing; please install these by hand:$(describe "${missing[@]}")"
}

# require_rust [COMPONENT..]: Cargo, and these of rustup's components.
require_rust() {
    # A shell that was open while rustup installed does not have it on its path.
    has cargo || PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
    has cargo || fail "there is no cargo; install Rust from https://rustup.rs"
    local component
    for component; do
        cargo "${component#rust}" --version &>/dev/null && continue
        has rustup || fail "please install Rust's $component by hand, and run this again"
        say "installing what is missing: $component"
        rustup component add "$component"
    done
}

# require_npm_packages FOLDER: what its lock file lists, unless that is installed already.
require_npm_packages() {
    local stamp=$1/node_modules/.installed-lock.json
    cmp -s "$1/package-lock.json" "$stamp" && return
    say "installing what is missing: the packages of $1/package-lock.json"
    npm ci --prefix "$1" --ignore-scripts --no-audit --no-fund
    cp "$1/package-lock.json" "$stamp"
}
