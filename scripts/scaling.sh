#!/usr/bin/env bash
# Times deepxi_resnet on one CPU process and on several, with one thread each. It takes under a minute.
#
#   scripts/scaling.sh CORPUS [PROCESSES]
#
# CORPUS has Deep Xi's folders, and PROCESSES is 2 by default. The machine must be idle. SONANT picks the program.
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"
export LC_ALL=C OMP_NUM_THREADS=1

[[ -d ${1:-} ]] || fail "the first argument must be a corpus; usage: $0 CORPUS [PROCESSES]"
corpus=$1 processes=${2:-2}
sonant=${SONANT:-$build/sonant}
command -v "$sonant" >/dev/null || fail "there is no $sonant; build it with scripts/test.sh, or set SONANT"
command -v mpirun >/dev/null || fail "there is no mpirun; scripts/setup.sh installs it"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

median() { sort -n | awk '{ all[NR] = $1 } END { print (all[int((NR + 1) / 2)] + all[int(NR / 2) + 1]) / 2 }'; }

# measure NAME [LAUNCHER...] adds the real frames per second of steps 3 to 14. Both sides train on the same batches.
measure() {
  "${@:2}" "$sonant" train deepxi_resnet "data.root=$corpus" train.max_steps=14 train.log_every=1 \
    --device cpu --out "$work/run" 2>"$work/log" || fail "$(<"$work/log")"
  sed -nE 's/.*"frames_per_s":([0-9.]+).*/\1/p' "$work/run/metrics.jsonl" | tail -n +3 >>"$work/$1"
  rm -r "$work/run"
}

# The sides alternate, so that a drift in the machine's speed affects both.
for round in 1 2 3; do
  echo "round $round of 3" >&2
  measure one
  measure several mpirun --allow-run-as-root -n "$processes"
done
echo "$(median <"$work/one") $(median <"$work/several")" | awk -v processes="$processes" \
  '{ printf "1 process: %d frames/s; %d processes: %d frames/s; %.2fx\n", $1, processes, $2, $2 / $1 }'
