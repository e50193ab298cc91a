#!/usr/bin/env bash
# Installs what building and testing need on Debian or Ubuntu. It never installs CUDA: the build uses it if it is there.
#
#   scripts/setup.sh
#
# The other scripts source this file. SONANT_BUILD picks the build folder, and CMAKE_BUILD_PARALLEL_LEVEL the jobs.
set -euo pipefail

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
build=$(realpath -m "${SONANT_BUILD:-$root/build}")

say() { printf '\n== %s\n' "$*" >&2; }

fail() {
  echo "error: $*" >&2
  exit 1
}

as_root() {
  if ((EUID == 0)); then
    "$@"
  elif command -v sudo >/dev/null; then
    sudo "$@"
  else
    fail "there is no sudo; run this as root, or ask an administrator to install the packages above"
  fi
}

apt_as_root() { as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 "$@"; }

install_missing() {
  if ! command -v apt-get >/dev/null; then
    echo "note: there is no apt, so install the equivalents of these yourself: $*" >&2
    return
  fi
  local package missing=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  say "Installing ${missing[*]}"
  # One broken source fails the update, though the others may have all that is needed.
  apt_as_root update || true
  apt_as_root install -y --no-install-recommends "${missing[@]}"
}

install_build_tools() {
  install_missing ninja-build ccache pkg-config xz-utils \
    libboost-dev libcli11-dev libfmt-dev libgmock-dev libgomp1 libgtest-dev libicu-dev \
    libpng-dev libprotozero-dev libsndfile1-dev libsoxr-dev libspdlog-dev libxxhash-dev libyaml-cpp-dev \
    libmpg123-dev libopenmpi-dev nlohmann-json3-dev
  # nvcc rejects GCC 16 as its host compiler.
  if command -v nvcc >/dev/null; then install_missing g++-12; fi
}

# One job per core, as long as each gets 1.5 GiB. A container's limit may be below the machine's free memory.
job_count() {
  local bytes limit cores jobs
  bytes=$(($(awk '/^MemAvailable:/ { print $2 }' /proc/meminfo) * 1024))
  limit=$(cat /sys/fs/cgroup/memory.max 2>/dev/null || true)
  if [[ $limit =~ ^[0-9]+$ ]] && ((limit < bytes)); then bytes=$limit; fi
  cores=$(nproc)
  jobs=$((bytes / (1536 << 20)))
  echo "${CMAKE_BUILD_PARALLEL_LEVEL:-$((jobs < 1 ? 1 : jobs < cores ? jobs : cores))}"
}

# configure [CMAKE_ARGUMENT...]. Unlike -G, the variable accepts a folder that another generator made.
configure() { CMAKE_GENERATOR=Ninja cmake -S "$root" -B "$build" "$@"; }

# Prints the option that makes clang use the headers and libraries of the build's GCC.
get_gcc_option() { echo "--gcc-install-dir=$(dirname "$(realpath "$("${CXX:-g++}" -print-libgcc-file-name)")")"; }

expect_cuda() {
  grep -q SONANT_WITH_CUDA "$build/compile_commands.json" || fail "CMake built for the CPU only; its output says why"
}

# compile TARGET...
compile() { cmake --build "$build" --parallel "$(job_count)" --target "$@"; }

if [[ ${BASH_SOURCE[0]} == "$0" ]]; then install_build_tools; fi
