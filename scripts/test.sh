#!/usr/bin/env bash
# Installs what is missing, builds everything and runs the tests.
#
#   scripts/test.sh [CMAKE_ARGUMENT...]
#
# SONANT_BUILD picks a folder other than build/. SONANT_TEST_DATA names the folder of corpora and reference values.
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

if [[ -n ${SONANT_TEST_DATA:-} ]]; then
  [[ -d $SONANT_TEST_DATA ]] || fail "SONANT_TEST_DATA names $SONANT_TEST_DATA, which is not a folder"
  # Tests run in folders of their own.
  SONANT_TEST_DATA=$(realpath "$SONANT_TEST_DATA")
else
  echo "note: SONANT_TEST_DATA is not set, so the tests that need real corpora will be skipped" >&2
fi

install_build_tools
say "Building in $build"
configure -DSONANT_TESTS=ON "$@"
compile all

say "Testing"
# Tests share the cores, so idle threads must sleep rather than spin.
OMP_WAIT_POLICY=passive ctest --test-dir "$build" --parallel "$(job_count)" --output-on-failure --no-tests=error \
  --timeout 600
