#!/usr/bin/env bash
# Measures how the processor time and memory of validate, preprocess and the start of train grow with a corpus.
#
#   scripts/growth.sh [CONFIG_NAME...]
#
# It generates 13,000 and 130,000 items (or SONANT_GROWTH_SIZES), each a clip of 0.2 s, under TMPDIR: about 2 GB. It
# fails if user time or memory for each item is over 1.5 times as high at the larger size. System time is only shown, since
# it depends on how many of the files the kernel still holds in memory.
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

configs=("$@")
((${#configs[@]})) || configs=(deepxi_small tacotron2_small hifigan_small transducer_an4 tagger_columns)
read -ra sizes <<<"${SONANT_GROWTH_SIZES:-13000 130000}"
install_missing python3 time
[[ -x $build/sonant ]] || fail "$build/sonant is missing; build it first"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# measure CONFIG SIZE COMMAND [ARGUMENT...]
measure() {
  local settings=(data.root="$work/$2" data.cache="$work/cache" train.max_steps=1 train.warmup_steps=0)
  local audio=(audio.sample_rate=8000 data.min_seconds=0.1)
  local lists=(data.format=filelist data.train=train.txt data.valid=valid.txt data.test=)
  case $1 in
    deepxi*) settings+=("${audio[@]}") ;;
    tagger*) settings+=(data.train=words.txt data.valid=few_words.txt) ;;
    *) settings+=("${audio[@]}" "${lists[@]}" audio.max_hz=4000 audio.n_mels=20) ;;
  esac
  OMP_NUM_THREADS=1 /usr/bin/time -o "$work/time" -f '%U %S %M' "$build/sonant" "$3" "$root/configs/$1.yaml" \
    "${settings[@]}" "${@:4}" >"$work/log" 2>&1 || fail "$(tail "$work/log")"
  awk -v label="$1 $3 $2" '{ printf "%s %.2f %.0f %.2f\n", label, $1, $3 / 1024, $2 }' "$work/time" >>"$work/figures"
}

for size in "${sizes[@]}"; do
  say "Measuring $size items"
  python3 "$root/scripts/generate_corpus.py" "$work/$size" "$size"
  for config in "${configs[@]}"; do
    measure "$config" "$size" validate
    measure "$config" "$size" preprocess
    measure "$config" "$size" train --out "$work/run" --device cpu
    rm -rf "$work/run" "$work/cache"
  done
  rm -rf "${work:?}/$size"
done

sort -s -k1,2 "$work/figures" | awk '
  BEGIN { print "config command items user_seconds MiB system_seconds" }
  { print }
  $1 $2 == last && ($4 / $3 > 1.5 * seconds || $5 / $3 > 1.5 * memory) { print "  grows faster than the corpus"; failed = 1 }
  { last = $1 $2; seconds = $4 / $3; memory = $5 / $3 }
  END { exit failed }'
