#!/usr/bin/env bash
# Builds the programs and gathers them with their libraries, for a GPU host that can install nothing.
#
#   scripts/gpu_bundle.sh [CMAKE_ARGUMENT...]
#
# Unpack build/gpu-bundle.tar.gz on the host and run its gpu_check.sh, or its sonant with LD_LIBRARY_PATH set to its
# lib/. The host needs NVIDIA's libraries, and a C library no older than this machine's. For a GPU other than an
# H100, pass -DCMAKE_CUDA_ARCHITECTURES.
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

bundle=$build/gpu-bundle

mapfile -t tests < <(grep -rl '^SUITE_ON_EACH_DEVICE' "$root/tests" | sed -E 's|.*/([^/]+)/[^/]+$|\1_tests|' | sort -u)

install_build_tools
say "Building in $build"
configure -DSONANT_TESTS=ON "$@"
expect_cuda
compile sonant "${tests[@]}"

rm -rf "$bundle"
mkdir -p "$bundle/tests"
cp "$root/scripts/gpu_check.sh" "$bundle"
tar -c -C "$root/tests" --exclude format1 tiny | tar -x -C "$bundle"
for program in sonant "${tests[@]/#/tests/}"; do strip -o "$bundle/$program" "$build/$program"; done

"$root/scripts/bundle_libraries.sh" "$bundle/lib" "$bundle/third-party" "$bundle/sonant" "$bundle"/tests/*
tar -czf "$bundle.tar.gz" -C "$(dirname "$bundle")" gpu-bundle
say "$bundle.tar.gz holds $(du -m --apparent-size "$bundle.tar.gz" | cut -f1) MiB"
