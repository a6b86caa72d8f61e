#!/bin/sh
# Installs what is missing, saying so first. With AUTO_INSTALL=0 it only lists it, and fails.
#
#   packages.sh system GROUP...   system packages, by the groups in look_for
#   packages.sh npm FOLDER        the npm packages in FOLDER's lock file
#
# It looks for programs and headers, not for package names, so what came another way counts too.
set -eu

missing=
miss() { missing="$missing $*"; }
has() { command -v "$1" >/dev/null 2>&1; }
program() { has "$1" || miss "${2:-$1}"; }

# shellcheck disable=SC2086 # CC and CPPFLAGS may hold several words.
header() { echo "#include <$1>" | ${CC:-cc} ${CPPFLAGS:-} -M -x c - >/dev/null 2>&1 || miss "$2"; }

module() { "${PYTHON:-python3}" -c "import importlib.util as u; exit(not u.find_spec('$1'))" 2>/dev/null || miss "$2"; }

look_for_clients() {
    program curl
    program openssl
    has /usr/sbin/ip || program ip iproute2
    module websockets python3-websockets
    module pip python3-pip
    module setuptools python3-setuptools
    module wheel python3-wheel
}

look_for_fuzzer() {
    clang=${FUZZ_CC:-clang}
    program "$clang" clang
    has "$clang" && ls "$("$clang" --print-runtime-dir)"/libclang_rt.fuzzer* >/dev/null 2>&1 ||
        miss libclang-rt-dev
}

look_for_build() {
    compiler=${CC:-cc}
    program "${compiler%% *}" gcc
    program pkg-config
    program objcopy binutils
    header stdio.h libc6-dev
    header uv.h libuv1-dev
    header cjson/cJSON.h libcjson-dev
    header mbedtls/md.h libmbedtls-dev
    header wslay/wslay.h libwslay-dev
    header xxhash.h libxxhash-dev
    header chipmunk/chipmunk.h libchipmunk-dev
    header yaml.h libyaml-dev
    pkg-config --exists libllhttp 2>/dev/null ||
        [ -f "${LLHTTP_SOURCE_DIR:-/usr/share/llhttp}/llhttp.c" ] || miss libllhttp-dev
}

look_for() {
    case $1 in
    build) look_for_build ;;
    web) program node nodejs && program npm ;;
    install) program git && program g++ && program groff groff-base ;;
    unit) header cmocka.h libcmocka-dev ;;
    browser) program "${CHROMIUM:-chromium}" chromium ;;
    games) header SDL2/SDL.h libsdl2-dev ;;
    fuzz) look_for_fuzzer ;;
    clients) look_for_clients ;;
    lint) program clang-format && program clang-tidy && module flake8 flake8 && module mypy mypy ;;
    *) echo "packages.sh: unknown group: $1" >&2 && exit 2 ;;
    esac
}

give_up() {
    echo "Missing packages, by their Debian names:$missing" >&2
    case $missing in *llhttp*) echo "(Before Debian 13, llhttp is in node-llhttp.)" >&2 ;; esac
    echo "Install them ($1), then run make again." >&2
    exit 1
}

install_system() {
    for group; do look_for "$group"; done
    [ -n "$missing" ] || return 0

    [ "${AUTO_INSTALL:-1}" != 0 ] || give_up "AUTO_INSTALL=0 is set"
    has apt-get || give_up "this system has no apt-get"
    sudo=
    if [ "$(id -u)" != 0 ]; then
        has sudo || give_up "that needs root, and there is no sudo"
        sudo=sudo
    fi

    echo "Installing with ${sudo:+sudo }apt-get (AUTO_INSTALL=0 turns this off):$missing" >&2
    # One unreachable source should not stop packages that the others have.
    $sudo apt-get update -qq || echo "apt-get update failed; trying the lists it has." >&2
    # Before Debian 13, llhttp comes only as sources.
    apt-cache policy libllhttp-dev | grep -q ': [0-9]' ||
        missing=$(echo "$missing" | sed s/libllhttp-dev/node-llhttp/)
    # shellcheck disable=SC2086 # One argument for each package.
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        -o DPkg::Lock::Timeout=120 $missing >&2
}

install_npm() {
    if [ "${AUTO_INSTALL:-1}" = 0 ]; then
        echo "Missing npm packages. Run 'npm ci' in $1/ (AUTO_INSTALL=0 is set), then make again." >&2
        exit 1
    fi
    echo "Installing npm packages into $1/node_modules (AUTO_INSTALL=0 turns this off)" >&2
    cd "$1"
    npm ci --include=dev --no-audit --no-fund --loglevel=error >&2
}

kind=$1
shift
"install_$kind" "$@"
