# Sourced by the other scripts: finds or installs what building and running Mangle needs.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

say() { printf '%s\n' "$*" >&2; }

fail() {
  say "error: $*"
  exit 1
}

has() { command -v "$1" >/dev/null 2>&1; }

# Asks a yes-or-no question. With nobody to ask, the answer is no, unless MANGLE_YES=1.
confirm() {
  [[ ${MANGLE_YES:-} == 1 ]] && return 0
  [[ -t 0 ]] || return 1
  local answer
  read -r -p "$1 [y/N] " answer && [[ $answer == [yY]* ]]
}

# Prints the Debian packages for a purpose. PACKAGE:COMMAND is satisfied by the command alone.
packages_for() {
  # macOS has OpenGL, windows and sound built in, and none of X11's tools.
  if [[ $(uname) != Linux ]]; then
    case $1 in
      build) echo gcc:cc ;;
      window) echo cmake:cmake make:make ;;
      tests) echo glslang-tools:glslangValidator ;;
    esac
    return
  fi
  case $1 in
    build) echo gcc:cc libc6-dev ;;
    window)
      echo cmake:cmake make:make pkg-config:pkg-config \
        libx11-dev libxrandr-dev libxinerama-dev libxcursor-dev libxi-dev libudev-dev \
        libgl1 libglx-mesa0 libgl1-mesa-dri
      ;;
    display) echo xvfb:Xvfb ;;
    wayland) echo libwayland-dev libxkbcommon-dev weston:weston ;;
    headless) echo libegl1 libegl-mesa0 libgl1-mesa-dri ;;
    tests)
      echo xvfb:Xvfb xdotool:xdotool openbox:openbox x11-utils:xprop libgles2 libasound2-dev \
        glslang-tools:glslangValidator valgrind:valgrind \
        fonts-noto-core fonts-noto-color-emoji libharfbuzz-bin:hb-view
      ;;
    browser) echo chromium:chromium nodejs:node npm:npm unzip:unzip clang:clang llvm:llvm-ar ;;
    windows)
      echo gcc-mingw-w64-x86-64-win32:x86_64-w64-mingw32-gcc \
        g++-mingw-w64-x86-64-win32:x86_64-w64-mingw32-g++ wine:wine wine64
      ;;
    python) echo python3:python3 python3-venv ;;
    rustup) echo curl:curl ca-certificates ;;
  esac
}

is_debian() { has dpkg-query && has apt-get; }

is_installed() {
  dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null | grep -x installed >/dev/null
}

# Whether a library is there, on a system that doesn't know Debian's names for it.
has_library() {
  case $1 in
    libudev-dev) pkg-config --exists libudev 2>/dev/null ;;
    libx*-dev)
      local module=${1#lib}
      pkg-config --exists "${module%-dev}" 2>/dev/null
      ;;
    libasound2-dev) pkg-config --exists alsa 2>/dev/null ;;
    # The rest can't be told portably, and a program that misses one says which.
    *) return 0 ;;
  esac
}

is_present() {
  if [[ $1 == *:* ]]; then
    has "${1#*:}"
  elif is_debian; then
    is_installed "$1"
  else
    has_library "$1"
  fi
}

install_packages() {
  local sudo=() command="sudo apt-get update && sudo apt-get install $*"
  if [[ $(id -u) != 0 ]]; then
    has sudo || fail "there is no sudo here. As root, run: ${command//sudo /}"
    confirm "Install them with sudo apt-get?" || fail "nothing was installed. Run: $command"
    sudo=(sudo)
  fi
  # One unreachable source fails the update, though the packages may be in another.
  "${sudo[@]}" apt-get update -qq >&2 || say "apt-get update failed; trying the lists at hand."
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --yes --no-install-recommends "$@" >&2 ||
    fail "apt-get could not install $*"
}

# need_packages PURPOSE...
need_packages() {
  local purpose entry missing=()
  for purpose; do
    for entry in $(packages_for "$purpose"); do
      if ! is_present "$entry" && [[ " ${missing[*]:-} " != *" ${entry%:*} "* ]]; then
        missing+=("${entry%:*}")
      fi
    done
  done
  ((${#missing[@]})) || return 0
  say "Missing packages: ${missing[*]}"
  is_debian || fail "install them (these are Debian's names; yours may differ), then run this again."
  install_packages "${missing[@]}"
}

# rust_is_at_least MAJOR.MINOR
rust_is_at_least() {
  local found
  found=$(rustc --version 2>/dev/null) && has cargo || return 1
  [[ $found =~ \ 1\.([0-9]+) ]] && ((BASH_REMATCH[1] >= ${1#*.}))
}

need_rust() {
  local wanted found toolchain cargo_bin=${CARGO_HOME:-$HOME/.cargo}/bin
  wanted=$(sed -n 's/^rust-version = "\(1\.[0-9]*\).*/\1/p' "$root/Cargo.toml")
  rust_is_at_least "$wanted" && return 0

  # A shell opened before rustup was installed doesn't have it on its PATH.
  PATH=$cargo_bin:$PATH
  hash -r
  rust_is_at_least "$wanted" && return 0
  found=$(rustc --version 2>/dev/null) || found=none

  if has rustup; then
    for toolchain in $(rustup toolchain list | cut -d ' ' -f 1 | grep -E '^(stable|1\.)'); do
      export RUSTUP_TOOLCHAIN=$toolchain
      rust_is_at_least "$wanted" && return 0
    done
  fi

  say "Mangle needs Rust $wanted or newer (found: $found)."
  if has rustup; then
    confirm "Install Rust $wanted with rustup, beside your other toolchains?" ||
      fail "nothing was installed. Run: rustup toolchain install $wanted"
    rustup toolchain install "$wanted" --no-self-update >&2 || fail "rustup could not install Rust $wanted."
  else
    confirm "Download rustup from https://sh.rustup.rs and install Rust $wanted in your home folder?" ||
      fail "nothing was installed. Get Rust from https://rustup.rs, then run this again."
    need_packages rustup
    curl --proto '=https' --tlsv1.2 --silent --show-error --fail https://sh.rustup.rs |
      sh -s -- -y --no-modify-path --default-toolchain "$wanted" >&2 ||
      fail "rustup could not be installed. See https://rustup.rs."
    say "To use cargo yourself, add $cargo_bin to your PATH."
  fi
  export RUSTUP_TOOLCHAIN=$wanted
  hash -r
  rust_is_at_least "$wanted" || fail "Rust $wanted was installed, but rustc is still: $found"
}
