#!/usr/bin/env bash
# Runs every formatter and linter, changes no source, and fails if any of them complains.
#
#   scripts/lint.sh [FILE_OR_FOLDER...]
#
# It needs LLVM 22, which can parse GCC 16's headers.
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

paths=()
for path; do paths+=("$(realpath -e "$path")"); done
build=$build/lint
cd "$root"

install_build_tools
install_missing git clang-22 clang-format-22 clang-tidy-22 libomp-22-dev shellcheck python3-venv

listing=$(git -c core.quotePath=false ls-files --cached --others --exclude-standard -- "${paths[@]}")
formatted=() sources=() shell=() python=() failed=()
while read -r file; do
  [[ -f $file ]] || continue
  case $file in
    *.cpp) formatted+=("$file") sources+=("$file") ;;
    *.h | *.cu | *.cuh) formatted+=("$file") ;;
    *.sh | *.bash | .ci/run) shell+=("$file") ;;
    *.py) python+=("$file") ;;
  esac
done <<<"$listing"

# check NAME COMMAND... carries on after a failure, so that one run shows every finding.
check() {
  say "$1"
  "${@:2}" || failed+=("$1")
}

# Parsing the standard library and GoogleMock takes a third of clang-tidy's time, so they are precompiled. Warnings are
# g++'s job, hence -w. The filter drops the count of diagnostics hidden in system headers.
tidy() {
  local options=(-w -O2 "$(get_gcc_option)")
  printf '#include <%s>\n' algorithm filesystem functional map optional ranges set string vector gmock/gmock.h |
    clang++-22 -std=c++23 -fopenmp -fpch-instantiate-templates "${options[@]}" -x c++-header - -o "$build/headers.pch" ||
    return
  options+=(-include-pch "$build/headers.pch" -Xclang -fno-validate-pch)
  printf '%s\0' "$@" |
    xargs -0 -n 1 -P "$(job_count)" clang-tidy-22 -p "$build" --quiet "${options[@]/#/--extra-arg=}" 2>&1 |
    sed -E '/^[0-9]+ warnings? generated\.$/d'
}

if ((${#formatted[@]})); then check clang-format clang-format-22 --dry-run --Werror "${formatted[@]}"; fi
if ((${#shell[@]})); then check shellcheck shellcheck --external-sources "${shell[@]}"; fi

if ((${#python[@]})); then
  tools=$build/venv/bin
  [[ -x $tools/pip ]] || python3 -m venv "$build/venv"
  "$tools/pip" install --quiet --disable-pip-version-check ruff==0.17.8 mypy==2.5.0
  check "ruff check" "$tools/ruff" check --line-length 120 "${python[@]}"
  check "ruff format" "$tools/ruff" format --line-length 120 --diff "${python[@]}"
  check mypy "$tools/mypy" --disallow-untyped-defs --ignore-missing-imports "${python[@]}"
fi

if ((${#sources[@]})); then
  # clang-tidy cannot parse CUDA, and without it every machine checks the same code.
  configure -DSONANT_CUDA=OFF >/dev/null
  check clang-tidy tidy "${sources[@]}"
fi

((${#failed[@]} == 0)) || fail "findings from: ${failed[*]}"
say "No findings"
