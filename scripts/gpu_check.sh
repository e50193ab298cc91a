#!/usr/bin/env bash
# Checks the GPU path, on a GPU or on a simulator.
#
#   scripts/gpu_check.sh [doctor] [tests] [recipes] [ranks] [faults] [bench] [sanitizer]
#
# Without arguments it runs every part that applies. It builds nothing: it runs the programs in build/ (or SONANT_BUILD),
# or those beside it in a directory from scripts/gpu_bundle.sh. LIMIT is each program's timeout in seconds.
#
# SONANT_GPU_SIMULATOR is the path of a simulator with the commands `link BUILD_DIRECTORY` and `run PROGRAM`, and the
# CARDSIM_* variables below. The `faults` part needs it, and `bench` and `sanitizer` need a GPU.
set -uo pipefail
shopt -s nullglob

exit_with_error() {
  echo "error: $*" >&2
  exit 1
}

script_directory=$(dirname "$(realpath "$0")")
if [[ -x $script_directory/sonant ]]; then
  build=$script_directory tiny=$script_directory/tiny
  export LD_LIBRARY_PATH=$script_directory/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
else
  build=$(realpath -m "${SONANT_BUILD:-$script_directory/../build}") tiny=$script_directory/../tests/tiny
fi
[[ -x $build/sonant ]] || exit_with_error "there is no $build/sonant; build it with scripts/test.sh, or set SONANT_BUILD"

simulator=${SONANT_GPU_SIMULATOR:-}
if [[ -n $simulator ]]; then
  "$simulator" link "$build" >/dev/null || exit_with_error "$simulator could not link the programs in $build"
  build=$build/cardsim launcher=(timeout --verbose "${LIMIT:-600}" "$simulator" run)
  default_parts=(doctor tests recipes ranks faults)
else
  launcher=(timeout --verbose "${LIMIT:-120}")
  default_parts=(doctor tests recipes ranks bench sanitizer)
fi
sonant=$build/sonant
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export XDG_CACHE_HOME=$work/cache
unset SONANT_TUNED_KERNELS

# run_check NAME COMMAND... prints the command's output if it fails, and continues, so that one run shows every failure.
run_check() {
  local start=$SECONDS output
  if output=$("${@:2}" 2>&1); then
    echo "ok      $1 ($((SECONDS - start)) s)"
  else
    printf 'FAILED  %s\n%s\n' "$1" "$(tail -n 40 <<<"$output")"
    echo "  $1" >>"$work/failures"
  fi
}

# Like run_check, but several run at once.
start_check() {
  while (($(jobs -rp | wc -l) >= $(nproc))); do wait -n; done
  run_check "$@" &
}

run_sonant() { "${launcher[@]}" "$sonant" "$@" --device cuda; }

# run_tests FILTER [WRAPPER...] runs every test program that has GPU cases matching FILTER.
run_tests() {
  local program program_count=0
  for program in "$build"/tests/*_tests; do
    [[ $("${launcher[@]}" "$program" --gtest_filter="$1" --gtest_list_tests) == */cuda_* ]] || continue
    ((++program_count))
    start_check "${program##*/}${2:+ under ${*:2:3}}" "${launcher[@]}" "${@:2}" "$program" --gtest_filter="$1" --gtest_brief=1
  done
  ((program_count > 0)) || echo "  no test in $build/tests matches $1" >>"$work/failures"
}

# Prints a safetensors file without its header.
print_tensors() { tail -c +$((9 + $(od -An -N8 -tu8 "$1"))) "$1"; }

# train_and_resume CONFIG RUN_DIRECTORY [LAUNCHER...] checks that a resumed run ends with the unbroken run's tensors.
train_and_resume() {
  local command=("${launcher[@]}" "${@:3}" "$sonant") last=checkpoints/step-00000008.safetensors
  "${command[@]}" train "$1" train.max_steps=8 train.keep_every=4 --out "$2" --device cuda &&
    CARDSIM_ORDER=shuffled "${command[@]}" resume "$2/checkpoints/step-00000004.safetensors" --out "$2-resumed" --device cuda &&
    [[ -f $2/$last ]] && cmp <(print_tensors "$2/$last") <(print_tensors "$2-resumed/$last")
}

# expect_error PATTERN COMMAND... checks that the command exits with status 1 or 2, and prints PATTERN.
expect_error() {
  local output status
  output=$("${@:2}" 2>&1)
  status=$?
  echo "$output"
  [[ $status == [12] && $output == *"$1"* ]]
}

check_doctor() {
  start_check doctor run_sonant doctor
  SONANT_TUNED_KERNELS=0 start_check "doctor with the general kernels" run_sonant doctor
}

check_tests() { run_tests '*/cuda_*'; }

check_recipes() {
  local config
  for config in "$tiny"/*.yaml; do
    start_check "train and resume ${config##*/}" train_and_resume "$config" "$work/${config##*/}"
  done
  start_check "Deep Xi's fused kernels" train_with_fused_kernels
}

train_with_fused_kernels() {
  run_sonant train "$tiny/deepxi.yaml" model.bottleneck=16 --out "$work/fused" &&
    grep -q 'fused kernels)' "$work/fused/train.log" && ! grep 'general' "$work/fused/train.log"
}

two_ranks=(env CARDSIM_CARDS=2 mpirun --allow-run-as-root --oversubscribe --bind-to none -n 2)

check_ranks() {
  if [[ -z $simulator ]] && (($(nvidia-smi --list-gpus | wc -l) < 2)); then
    echo "SKIPPED two ranks, which need two GPUs"
    return
  fi
  local config
  wait
  for config in "$tiny"/*.yaml; do
    run_check "train and resume ${config##*/} on two ranks" train_and_resume "$config" "$work/ranks-${config##*/}" "${two_ranks[@]}"
  done
}

check_faults() {
  CARDSIM_NO_ALGORITHM=1 start_check "convolutions that cuDNN does not support" \
    "${launcher[@]}" "$build/tests/ops_tests" --gtest_filter='*Convolution*/cuda_bf16' --gtest_brief=1
  CARDSIM_NCCL_ERROR=1 start_check "a lost NCCL peer" expect_error "NCCL's communication" \
    "${launcher[@]}" "${two_ranks[@]}" "$sonant" train "$tiny/tagger.yaml" --out "$work/lost-peer" --device cuda
  mkdir "$work/cudnn" && touch "$work"/cudnn/libcudnn_cnn{,_infer}.so.{8,9}
  LD_LIBRARY_PATH=$work/cudnn start_check "an incomplete cuDNN" expect_error "cuDNN is missing" run_sonant doctor
}

check_bench() {
  local workload setting
  wait
  for workload in $("$sonant" bench); do
    for setting in 1 0; do
      printf 'SONANT_TUNED_KERNELS=%s ' $setting
      SONANT_TUNED_KERNELS=$setting run_sonant bench "$workload" --json 2>"$work/log" ||
        echo "  bench $workload: $(tail -n 1 "$work/log")" >>"$work/failures"
    done
  done
}

check_sanitizer() {
  if ! command -v compute-sanitizer >/dev/null; then
    echo "SKIPPED compute-sanitizer, which is not on the PATH"
    return
  fi
  # Only Sonant's kernels are instrumented. With NVIDIA's too, it would take many minutes.
  local tool
  for tool in memcheck racecheck synccheck; do
    run_tests '*/cuda_bf16_fused' \
      compute-sanitizer --tool "$tool" --kernel-name kns=sonant --report-api-errors no --error-exitcode 1
  done
}

(($# > 0)) || set -- "${default_parts[@]}"
for part; do
  [[ " ${default_parts[*]} " == *" $part "* ]] || exit_with_error "cannot run '$part' here; choose from ${default_parts[*]}"
done
for part; do "check_$part"; done
wait

[[ ! -e $work/failures ]] || exit_with_error "these failed:"$'\n'"$(<"$work/failures")"
echo "Passed in $SECONDS s"
