#!/usr/bin/env bash
# Mistreats tiny runs of every recipe, and checks that each still ends with the weights of an unbroken run.
#
#   scripts/crashes.sh [kills] [disk] [memory]
#
# Without arguments it does all three, in a few minutes. `disk` mounts small file systems, in a namespace of its own.
# KILLS is how often to kill -9 (200), SEED decides when, and SONANT picks the program.
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"
export LC_ALL=C OMP_NUM_THREADS=1

sonant=$(realpath -m "${SONANT:-$build/sonant}")
[[ -x $sonant ]] || fail "there is no $sonant; build it with scripts/test.sh, or set SONANT"
configs=("$root"/tests/tiny/*.yaml)
RANDOM=${SEED:-1}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# So much of the time goes on writing that many kills land in a write.
steps=60
settings=("train.max_steps=$steps" train.save_every=2 train.eval_every=20 train.keep_last=1)
last=checkpoints/step-000000$steps.safetensors

# expect STATUS COMMAND...
expect() {
  local status=0
  "${@:2}" >"$work/log" 2>&1 || status=$?
  ((status == $1)) || fail "status $status from ${*:2}:"$'\n'"$(<"$work/log")"
}

# The tensors follow the header, which has the run's own paths.
tensors_of() { tail -c +$(($(od -An -tu8 -N8 "$1") + 9)) "$1" | sha256sum; }
losses_of() { grep -oE '"step":[0-9]+,"[a-z_0-9]+":[^,}]+' "$1/metrics.jsonl"; }

expect_same_end() {
  local file
  for file in "$last" model.safetensors; do
    [[ $(tensors_of "$1/$file") == "$(tensors_of "$work/unbroken/$file")" ]] || fail "$name: $file differs"
  done
  [[ $(losses_of "$1") == "$(losses_of "$work/unbroken")" ]] || fail "$name: the logged losses differ"
}

newest_of() { { ls "$1/checkpoints" 2>/dev/null || true; } | tail -n 1; }
milliseconds() { date +%s%3N; }

train_unbroken() {
  name=$(basename "$config" .yaml)
  rm -rf "$work"/{unbroken,run,cache}
  local start
  start=$(milliseconds)
  expect 0 "$sonant" preprocess "$config" "data.cache=$work/cache"
  preprocess_ms=$(($(milliseconds) - start))
  expect 0 "$sonant" train "$config" "${settings[@]}" "data.cache=$work/cache" --out "$work/unbroken"
  train_ms=$(($(milliseconds) - start - preprocess_ms))
}

# kill_within MILLISECONDS COMMAND... fails if the command ended by itself first.
kill_within() {
  local status=0 delay=$(((RANDOM * 32768 + RANDOM) % ($1 * 1000) + 1))
  timeout --foreground -s KILL "${delay}e-6" "${@:2}" >"$work/log" 2>&1 || status=$?
  # 124 means that it ended just as it was to be killed.
  ((status == 0 || status == 124 || status == 137)) || fail "status $status from ${*:2}:"$'\n'"$(<"$work/log")"
  ! grep -E 'damaged|falling back' "$work/log" || fail "$name: a kill damaged a file"
  ((status == 137))
}

check_kills() {
  local wanted=$(((${KILLS:-200} + ${#configs[@]} - 1) / ${#configs[@]})) total=0
  for config in "${configs[@]}"; do
    train_unbroken
    local of_train=0 of_preprocess=0 runs=0 newest
    while ((of_train + of_preprocess < wanted)); do
      rm -rf "$work"/{run,cache}
      while kill_within "$preprocess_ms" "$sonant" preprocess "$config" "data.cache=$work/cache"; do
        ((++of_preprocess % 2)) || break
      done
      newest=
      while kill_within $((train_ms / 2 + preprocess_ms)) \
        "$sonant" train "$config" "${settings[@]}" "data.cache=$work/cache" --out "$work/run" --resume; do
        ((++of_train))
        [[ ! $(newest_of "$work/run") < $newest ]] || fail "$name: $newest was lost"
        newest=$(newest_of "$work/run")
      done
      expect_same_end "$work/run"
      ((++runs))
    done
    echo "$name: $of_train kills of train and $of_preprocess of preprocess; all $runs runs ended as the unbroken one"
    total=$((total + of_train + of_preprocess))
  done
  echo "$total kills in all"
}

# One disk holds the cache and the run. It starts too small for either, and grows after each failure.
check_disk() {
  if [[ -z ${SONANT_OWN_MOUNTS:-} ]]; then
    SONANT_OWN_MOUNTS=1 unshare --map-root-user --mount "$0" disk
    return
  fi
  local disk=$work/disk kib failures status
  mkdir "$disk"
  trap 'umount -q "$work/disk" || true; rm -rf "$work"' EXIT
  for config in "${configs[@]}"; do
    train_unbroken
    local train=("$sonant" train "$config" "${settings[@]}" "data.cache=$disk/cache" --resume --out)
    mount -t tmpfs -o size=4k tmpfs "$disk"
    for ((kib = 8, failures = 0; ; kib += kib / 4 + 4, failures++)); do
      status=0
      "${train[@]}" "$disk/run" >"$work/log" 2>&1 || status=$?
      ((status != 0)) || break
      if ((status != 1)) || ! grep -q 'No space left on device' "$work/log"; then fail "$name: $(<"$work/log")"; fi
      mount -o "remount,size=${kib}k" "$disk"
    done
    expect_same_end "$disk/run"
    mount -o remount,ro "$disk"
    expect 0 "${train[@]}" "$work/run"
    expect_same_end "$work/run"
    umount "$disk"
    echo "$name: resumed after $failures full disks, and trained from a read-only cache"
  done
}

# One run's peak resident size, early and late.
check_memory() {
  local many=3000 process sizes
  for config in "${configs[@]}"; do
    rm -rf "$work/run"
    coproc { exec "$sonant" train "$config" "data.cache=$work/cache" "train.max_steps=$((2 * many))" \
      train.learning_rate=1e-4 train.save_every=50 train.eval_every=100 --out "$work/run" 2>&1; }
    process=$COPROC_PID sizes=()
    while read -r word step _; do
      [[ $word == step && (${step%/*} == $((many / 5)) || ${step%/*} == "$many") ]] || continue
      sizes+=("$(awk '/^VmHWM:/ { print $2 }' "/proc/$process/status")")
      ((${#sizes[@]} < 2)) || break
    done <&"${COPROC[0]}"
    kill -9 "$process"
    wait "$process" 2>/dev/null || true
    echo "$(basename "$config" .yaml): at most ${sizes[0]} KiB by step $((many / 5)), and ${sizes[1]} KiB by step $many"
    ((sizes[1] < sizes[0] + 4096)) || fail "the memory grows"
  done
}

(($# > 0)) || set -- kills disk memory
for part; do
  declare -F "check_$part" >/dev/null || fail "there is no check '$part'; choose from kills, disk and memory"
done
for part; do "check_$part"; done
