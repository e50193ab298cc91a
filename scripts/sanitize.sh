#!/usr/bin/env bash
# Runs every test under AddressSanitizer and UndefinedBehaviorSanitizer, and the loader's under ThreadSanitizer.
#
#   scripts/sanitize.sh [address|thread]...
#
# It builds with clang 22, in build-address/ and build-thread/. scripts/fuzz.sh sources this file.
# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

plain_build=$build
export UBSAN_OPTIONS=print_stacktrace=1 OMP_WAIT_POLICY=passive

# configure_sanitizer address|thread
configure_sanitizer() {
  local flags coverage=OFF
  flags="$(get_gcc_option) -O1 -gline-tables-only -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS -fsanitize=$1"
  if [[ $1 == address ]]; then flags+=",undefined -fno-sanitize-recover=all" coverage=ON; fi
  install_build_tools
  install_missing clang-22 libclang-rt-22-dev libomp-22-dev llvm-22
  build=$plain_build-$1
  configure --preset minimal -DCMAKE_CXX_COMPILER=clang++-22 -DCMAKE_BUILD_TYPE=Sanitize -DCMAKE_CXX_FLAGS="$flags" \
    -DSONANT_FUZZ=$coverage >/dev/null
}

check_address() {
  compile all
  # The sanitizer cannot start under the limits on memory that the tests of running out of it set.
  ASAN_OPTIONS=allocator_may_return_null=1 ctest --test-dir "$build" --parallel "$(job_count)" --output-on-failure \
    --no-tests=error --timeout 1800 --exclude-regex 'MemoryRunsOut|DoesNotFitInMemory'
}

check_thread() {
  compile data_tests
  # OpenMP's library was not built for the sanitizer, and tells it of its locks through its own tool.
  TSAN_OPTIONS=halt_on_error=1:ignore_noninstrumented_modules=1 "$build/tests/data_tests" --gtest_brief=1
}

if [[ ${BASH_SOURCE[0]} == "$0" ]]; then
  (($#)) || set -- address thread
  for kind; do
    [[ $kind == address || $kind == thread ]] || fail "there is no sanitizer '$kind'; give address or thread"
    say "Testing with the $kind sanitizer"
    configure_sanitizer "$kind"
    "check_$kind"
  done
fi
