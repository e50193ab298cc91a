#!/usr/bin/env bash
# Times Sonant's training step beside PyTorch's, and prints a Markdown table.
#
#   scripts/benchmark.sh PEER_SCRIPT [WORKLOAD...]
#
# PYTHON picks an interpreter that has PyTorch, SONANT the program, ROUNDS the rounds (3), and DEVICES "cpu", "cuda" or
# both (the default where there is a GPU).
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"
export LC_ALL=C

[[ -f ${1:-} ]] || fail "the first argument must be the peer script; usage: $0 PEER_SCRIPT [WORKLOAD...]"
peer=$1
shift
sonant=${SONANT:-$build/sonant}
python=${PYTHON:-python3}
rounds=${ROUNDS:-3}
[[ $rounds =~ ^[1-9][0-9]*$ ]] || fail "ROUNDS is '$rounds', but must be a positive number"
command -v "$sonant" >/dev/null || fail "there is no $sonant; build it with scripts/test.sh, or set SONANT"
torch=$("$python" -c 'import torch; print(torch.__version__)') || fail "set PYTHON to an interpreter that has PyTorch"
doctor=$("$sonant" doctor)
devices=${DEVICES:-cpu$(grep -q '^device  *cpu' <<<"$doctor" || echo ' cuda')}
results=$(mktemp -d)
trap 'rm -r "$results"' EXIT

field() { sed -nE "s/.*\"$1\": ([0-9.]+).*/\1/p" <<<"$2"; }

# measure NAME DEVICE COMMAND... adds "milliseconds MiB" to the results of NAME.
measure() {
  local name=$1 device=$2 json mib
  shift 2
  if [[ $device == cpu ]]; then
    json=$(/usr/bin/time -f %M -o "$results/kib" "$@" --device cpu)
    mib=$(($(<"$results/kib") / 1024))
  else
    json=$("$@" --device "$device")
    mib=$(field peak_mib "$json")
  fi
  echo "$(field step_ms "$json") $mib" | tee -a "$results/$name" | sed "s/^/$name (ms, MiB): /" >&2
}

# The median time and the largest memory of NAME.
summary() {
  sort -n "$results/$1" | awk '{ ms[NR] = $1; if ($2 > mib) mib = $2 }
    END { print (ms[int((NR + 1) / 2)] + ms[int(NR / 2) + 1]) / 2, mib }'
}

# compare WORKLOAD DEVICE MODE... alternates the two sides, so that a drift in the machine's speed affects both.
compare() {
  local workload=$1 device=$2 round mode
  shift 2
  for ((round = 1; round <= rounds; round++)); do
    say "$workload on $device, round $round of $rounds"
    measure sonant "$device" "$sonant" bench "$workload" --json
    for mode; do measure "$mode" "$device" "$python" "$peer" "$workload" "$mode"; done
  done
  for mode; do
    echo "$workload $device $mode $(summary sonant) $(summary "$mode")" |
      awk '{ printf "| `%s` | %s | %s | %.2f | %.2f | %.2fx | %d | %d |\n", $1, $2, $3, $4, $6, $6 / $4, $5, $7 }'
    rm "$results/$mode"
  done >>"$results/table"
  rm "$results/sonant"
}

# usual_workloads DEVICE lists those that the peer has too; on the CPU, only the smallest batch of each model.
usual_workloads() {
  grep -owFf <("$sonant" bench) "$peer" | sort -uV |
    awk -F -b -v device="$1" 'device != "cpu" || !seen[$1]++'
}

for device in $devices; do
  if [[ $device == cpu ]]; then
    [[ -x /usr/bin/time ]] || install_missing time >&2
    modes=(stock)
  elif grep -qw tuned "$peer"; then
    modes=(graph tuned)
  else
    modes=(stock)
  fi
  workloads=("$@")
  (($# > 0)) || mapfile -t workloads < <(usual_workloads "$device")
  for workload in "${workloads[@]}"; do compare "$workload" "$device" "${modes[@]}"; done
done

cat <<END
| Workload | Device | PyTorch mode | Sonant, ms | PyTorch, ms | Speed-up | Sonant, MiB | PyTorch, MiB |
|---|---|---|---:|---:|---:|---:|---:|
$(<"$results/table")

Times are per step, the median of $rounds round(s). Memory is the peak resident size on the CPU, and the peak that
each side's allocator reports on a GPU.

\`\`\`
processor  $(lscpu | sed -n 's/^Model name: *//p')
PyTorch    $torch
$doctor
\`\`\`
END
