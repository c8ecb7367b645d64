# Sourced after setup.sh: finds or installs what building for other platforms needs.
# shellcheck shell=bash

# The release for which conda-forge has the browser's and macOS's targets.
conda_rust=1.96.0
conda_toolchain=${CARGO_TARGET_DIR:-${root:?}/target}/toolchain

has_target() { [[ -d $(rustc --print target-libdir --target "$1") ]]; }

# need_targets TARGET...
need_targets() {
  local target
  [[ -x $conda_toolchain/bin/rustc ]] && use_conda_toolchain
  for target; do
    has_target "$target" && continue
    if [[ ! -x $conda_toolchain/bin/rustc ]]; then
      has rustup && rustup target add "$target" >&2 && continue
      has micromamba || fail "Rust has no target $target. Run: rustup target add $target"
      say "rustup can't add $target, so a toolchain from conda-forge goes into $conda_toolchain."
      micromamba create --quiet --yes --prefix "$conda_toolchain" --channel conda-forge \
        rust{,-src,-std-wasm32-unknown-unknown,-std-aarch64-apple-darwin}=$conda_rust >&2 ||
        fail "micromamba could not install Rust $conda_rust."
      use_conda_toolchain
    fi
    if [[ $target == *-windows-gnu ]]; then build_std_for_windows "$target"; fi
    has_target "$target" || fail "conda-forge's Rust has no target $target."
  done
}

use_conda_toolchain() {
  PATH=$conda_toolchain/bin:$PATH
  hash -r
}

# conda-forge has no library for MinGW, so it is built from source, into the toolchain.
build_std_for_windows() (
  local target=$1 rustlib=$conda_toolchain/lib/rustlib work object
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  export RUSTC_BOOTSTRAP=1
  say "Building Rust's standard library for $target."
  cargo new --quiet --lib --vcs none "$work/empty"
  RUSTFLAGS=-Cembed-bitcode=yes cargo build --quiet --release --manifest-path "$work/empty/Cargo.toml" \
    --target "$target" --target-dir "$work" -Zbuild-std=std,panic_abort,panic_unwind,test
  mkdir "$work/lib"
  cp "$work/$target"/release/deps/*.{rlib,rmeta} "$work/lib"
  for object in rsbegin rsend; do
    rustc --target "$target" --emit=obj -O -o "$work/lib/$object.o" \
      "$rustlib/src/rust/library/rtstartup/$object.rs"
  done
  mkdir -p "$rustlib/$target"
  mv "$work/lib" "$rustlib/$target/lib"
)

# The packages for testing and linting the JavaScript.
need_node_modules() (
  cd "$root/tests/platforms" || exit
  [[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --ignore-scripts >&2
)
