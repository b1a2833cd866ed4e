# Creates the conda-forge environments described in environments/. Sourced by ./dev.
# They live in the user's cache, so clones share them and the checkout's path may hold any character.

belay_cache=${XDG_CACHE_HOME:-$HOME/.cache}/belay

environment_prefix() { echo "$belay_cache/environments/$1"; }

package_manager() {
  local tool platform
  for tool in micromamba mamba conda "$belay_cache/micromamba"; do
    command -v "$tool" && return
  done
  platform=linux-$(uname -m | sed 's/x86_64/64/')
  curl -fsSL -o "$belay_cache/micromamba.part" \
    "https://github.com/mamba-org/micromamba-releases/releases/latest/download/micromamba-$platform" || return
  chmod +x "$belay_cache/micromamba.part"
  mv "$belay_cache/micromamba.part" "$belay_cache/micromamba"
  echo "$belay_cache/micromamba"
}

# Installs what environments/NAME.yml lists, unless this very list was installed before.
ensure_environment() {
  local file=$root/environments/$1.yml prefix stamp manager verb packages
  prefix=$(environment_prefix "$1")
  stamp=$prefix/.installed-$(sha256sum <"$file" | cut -c1-16)
  [ -f "$stamp" ] && return
  mkdir -p "$belay_cache/environments"
  (
    flock 9
    [ -f "$stamp" ] && exit
    echo "Setting up the $1 environment in $prefix" >&2
    manager=$(package_manager)
    mapfile -t packages < <(sed -n 's/^  - //p' "$file")
    [ "$(uname -m)" = aarch64 ] && packages=("${packages[@]//_linux-64/_linux-aarch64}")
    [ -d "$prefix/conda-meta" ] && verb=install || verb=create
    "$manager" "$verb" --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
      "${packages[@]}" >&2
    # This linker knows only conda's own C library, and would break the system's g++ by coming first on PATH.
    rm -f "$prefix/bin/ld"
    touch "$stamp"
  ) 9>"$prefix.lock"
}

use_environment() {
  ensure_environment "$1"
  PATH=$(environment_prefix "$1")/bin:$PATH
}
