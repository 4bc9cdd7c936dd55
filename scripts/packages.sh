# Sourced by the other scripts. Installs what is missing on Debian and Ubuntu, and says what that is.

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# need PACKAGE... A package written as `name:program` is not needed where that program is on the PATH.
need() {
    command -v apt-get >/dev/null || return 0
    local package missing=()
    for package in "$@"; do
        [[ $package == *:* ]] && command -v "${package#*:}" >/dev/null && continue
        package=${package%:*}
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
    done
    [ ${#missing[@]} = 0 ] && return 0
    echo "Installing with apt-get: ${missing[*]}" >&2
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}" >/dev/null
}

need_rust() {
    command -v cargo >/dev/null || { echo "Install Rust 1.95 or later with rustup, and run this again." >&2; exit 1; }
    need gcc:cc libc6-dev
}

DRIVER=(libvulkan1 mesa-vulkan-drivers)
WINDOW=(libx11-6 libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0)
