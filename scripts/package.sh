#!/usr/bin/env bash
# Builds the release, as a .deb and a tarball in build/packages/. It needs Debian or Ubuntu.
#
#   scripts/package.sh [CMAKE_ARGUMENT...]
#
# It needs the CUDA toolkit 12.8 or later and cuDNN's headers; -DSONANT_CUDA=OFF makes packages for the CPU alone.
# scripts/check_install.sh tests them.
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

packages=$build/packages
build=$build-release

install_build_tools
install_missing dpkg-dev file
say "Building in $build"
configure --preset release "$@"
grep -q '^SONANT_CUDA:BOOL=OFF' "$build/CMakeCache.txt" || expect_cuda
compile sonant

say "Packing"
rm -rf "$packages"
cpack --config "$build/CPackConfig.cmake" -B "$packages"
rm -r "$packages/_CPack_Packages"
du -h --apparent-size "$packages"/*
