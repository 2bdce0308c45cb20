# shellcheck shell=bash disable=SC2034  # the scripts that source this file use the variables
# Shared by the scripts that find, fetch and run database servers.

say() { printf '%s\n' "$*" >&2; }
fail() { say "scripts/${0##*/}: $*"; exit 1; }
usage() { say "$USAGE"; exit 2; }
have() { command -v "$1" >/dev/null; }
is_root() { ((EUID == 0)); }
can_sudo() { have sudo && { sudo -n true 2>/dev/null || { [[ -t 0 ]] && sudo -v; }; }; }
absolute() { if [[ $1 == /* ]]; then echo "$1"; else echo "$PWD/$1"; fi; }

# Root's home is closed to the user that PostgreSQL runs as.
if is_root; then
  readonly CACHE=/var/cache/strait
else
  readonly CACHE=${XDG_CACHE_HOME:-${HOME:-$PWD}/.cache}/strait
fi

check_port() {
  if [[ ! $1 =~ ^[1-9][0-9]{3,4}$ ]] || (($1 < 1024 || $1 > 65535)); then
    fail "the port must be a number from 1024 to 65535, not $1."
  fi
}

# unpack_packages FOLDER PACKAGES [APT OPTIONS...]
# Unpacks the packages, and what they need, into the folder. That takes no privilege and installs
# nothing: apt-get only downloads, into FOLDER/apt.
unpack_packages() {
  local home=$1 names package
  read -ra names <<<"$2"
  local apt=(apt-get -qq -y -o Debug::NoLocking=1 -o "Dir::State::Lists=$home/apt/lists"
    -o "Dir::Cache=$home/apt" "${@:3}")
  mkdir -p "$home"/apt/{lists,archives}/partial || return
  "${apt[@]}" update || say "apt-get could not update every package list; trying with those it has."
  "${apt[@]}" install --download-only --no-install-recommends "${names[@]}" || return
  for package in "$home"/apt/archives/*.deb; do
    dpkg-deb -x "$package" "$home" || return
  done
  rm -rf "$home/apt"
}
