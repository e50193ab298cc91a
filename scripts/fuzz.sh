#!/usr/bin/env bash
# Fuzzes Sonant's own parsers with libFuzzer, under AddressSanitizer and UndefinedBehaviorSanitizer.
#
#   scripts/fuzz.sh [NAME...]
#
# A name is that of a file tests/fuzz/NAME_fuzzer.cpp; by default all run, one after another. Each gets
# SONANT_FUZZ_SECONDS of processor time, by default 600. What it has learned, its log and any input that failed stay in
# build-address/fuzz/NAME/. To replay an input, give its path to build-address/tests/fuzz/NAME_fuzzer.
# shellcheck source=scripts/sanitize.sh
source "$(dirname "$0")/sanitize.sh"

names=("$@") failed=()
if ((${#names[@]} == 0)); then
  for file in "$root"/tests/fuzz/*_fuzzer.cpp; do names+=("$(basename "$file" _fuzzer.cpp)"); done
fi

configure_sanitizer address
compile "${names[@]/%/_fuzzer}"

fuzz() (
  cd "$build/fuzz/$1"
  ulimit -S -t "${SONANT_FUZZ_SECONDS:-600}"
  # Every input is written to a file, so memory serves better than a disk.
  TMPDIR=/dev/shm OMP_NUM_THREADS=1 SONANT_FUZZ_FOLDER=$PWD "$build/tests/fuzz/$1_fuzzer" inputs -dict=words \
    -max_len=4096 -malloc_limit_mb=256 -rss_limit_mb=2048 -close_fd_mask=3 -print_final_stats=1 2>log
)

for name in "${names[@]}"; do
  say "Fuzzing $name"
  mkdir -p "$build/fuzz/$name/inputs"
  TIMEFORMAT='processor seconds: %U user, %S system'
  time fuzz "$name" || failed+=("$name")
  grep -E '^(stat::number_of_executed_units|stat::peak_rss_mb|SUMMARY|artifact_prefix)' "$build/fuzz/$name/log" || true
done
((${#failed[@]} == 0)) || fail "findings from: ${failed[*]}; see $build/fuzz/NAME/log"
