#!/usr/bin/env bash
# Installs what is missing, builds Sonant, and trains a small model on real recordings in quickstart/.
#
#   scripts/quickstart.sh [enhance|tts] [KEY=VALUE...]
#
# `enhance`, the default, learns to take music out of speech; `tts` learns to speak.
# Run again, it carries on where it stopped; remove quickstart/ to start afresh. SONANT names a program already built.
#
# The recordings and their text come from Debian's asterisk-core-sounds-en and asterisk-moh-opsound, under CC BY-SA 3.0
# (https://creativecommons.org/licenses/by-sa/3.0/), which also covers the mixtures made here. The speech is by
# Allison Smith, and the music by Paul Shuler (Macroform), Manolo Camp and Reno Project.
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

mode=enhance
if (($# > 0)) && [[ $1 != *=* ]]; then
  mode=$1
  shift
fi
[[ $mode == enhance || $mode == tts ]] || fail "there is no mode '$mode'; usage: $0 [enhance|tts] [KEY=VALUE...]"

sonant=${SONANT:-$build/sonant}
packages=$root/quickstart/packages
work=$root/quickstart/$mode
voice=$packages/asterisk-core-sounds-en-wav/usr/share/asterisk/sounds/en_US_f_Allison
transcripts=$packages/asterisk-core-sounds-en/usr/share/doc/asterisk-core-sounds-en/core-sounds-en.txt.gz
music=$packages/asterisk-moh-opsound-wav/usr/share/asterisk/moh

# once FOLDER COMMAND... runs the command in a new folder, which gets its name only when it is complete.
once() {
  [[ ! -d $1 ]] || return 0
  rm -rf "$1.partial"
  mkdir -p "$1.partial"
  (
    cd "$1.partial"
    "${@:2}"
  )
  mv "$1.partial" "$1"
}

unpack_package() {
  say "Downloading $1"
  local download=(apt-get -qq -o APT::Sandbox::User=root download "$1")
  "${download[@]}" || { apt_as_root update && "${download[@]}"; }
  dpkg -x ./*.deb .
  rm ./*.deb
}

fetch() { once "$packages/$1" unpack_package "$1"; }

# The recordings that hold speech and nothing else, relative to $voice.
spoken_files() {
  find "$voice" -name '*.wav' -printf '%P\n' | LC_ALL=C sort |
    grep -Ev '^(silence/.*|beep|beeperr|(a|de)scending-2tone|confbridge-(join|leave)|tt-monkeys|vm-intro)\.wav$'
}

# check_and_train CONFIG_NAME [KEY=VALUE...]. Of two settings of one key, the later counts.
check_and_train() {
  local setting
  local -A settings
  for setting in "data.root=$work/corpus" "data.cache=$work/cache" audio.sample_rate=8000 "${@:2}"; do
    settings[${setting%%=*}]=$setting
  done
  local recipe=("$1" "${settings[@]}")
  say "Checking the corpus"
  "$sonant" validate "${recipe[@]}"
  say "Training"
  "$sonant" train "${recipe[@]}" --out "$work/run" --resume
}

rms() { sox "$1" -n stat 2>&1 | awk '/^RMS +amplitude/ { print $3 }'; }

# cut_pair SPEECH TRACK START_SECONDS SNR writes speech.wav and noise.wav: equally long, SNR dB apart, and quiet enough
# to be added without clipping.
cut_pair() {
  local gain
  sox -R "$1" speech.wav norm -12
  sox "$music/$2.wav" excerpt.wav trim "$3" "$(soxi -s speech.wav)s"
  gain=$(LC_ALL=C awk "BEGIN { print $(rms speech.wav) / $(rms excerpt.wav) / 10 ^ ($4 / 20) }")
  sox -R -v "$gain" excerpt.wav noise.wav
  rm excerpt.wav
}

make_enhance_corpus() {
  say "Making the corpus"
  mkdir train_clean_speech train_noise val_clean_speech val_noise test_clean_speech test_noisy_speech
  local track speed file name samples snr sentences=0 pairs=0 snrs=(-5 0 5 10)

  # Music repeats itself, so whole tracks are held out. Other speeds make up for having only three to train on.
  for track in macroform-cold_day macroform-robot_dity reno_project-system; do
    for speed in 0.7 0.85 1 1.2 1.4; do
      sox -R -v 0.7 "$music/$track.wav" "train_noise/$track-x$speed.wav" speed "$speed"
    done
  done

  for file in $(spoken_files); do
    name=${file%.wav}
    name=${name//[\/_]/-}
    samples=$(soxi -s "$voice/$file")
    # Every fourth sentence of 2.5 to 6 seconds is held out: single words are too short to score.
    if ((samples < 20000 || samples > 48000 || sentences++ % 4 != 0)); then
      cp "$voice/$file" "train_clean_speech/$name.wav"
    elif ((pairs++ % 2 == 0)); then
      snr=${snrs[pairs / 2 % 4]}
      cut_pair "$voice/$file" manolo_camp-morning_coffee $((5 + pairs)) "$snr"
      mv speech.wav "val_clean_speech/${name}_music_${snr}dB.wav"
      mv noise.wav "val_noise/${name}_music_${snr}dB.wav"
    else
      for snr in "${snrs[@]}"; do
        cut_pair "$voice/$file" macroform-the_simplicity $((20 + 6 * pairs)) "$snr"
        sox -m -v 1 speech.wav -v 1 noise.wav "test_noisy_speech/${name}_music_${snr}dB.wav"
      done
      mv speech.wav "test_clean_speech/$name.wav"
      rm noise.wav
    fi
  done
}

run_enhance() {
  install_missing sox
  fetch asterisk-core-sounds-en-wav
  fetch asterisk-moh-opsound-wav
  once "$work/corpus" make_enhance_corpus

  check_and_train deepxi_small audio.window=256 audio.hop=128 "$@"
  say "Scoring sentences and music that the model has never heard"
  "$sonant" evaluate "$work/run"

  local noisy=("$work"/corpus/test_noisy_speech/*_0dB.wav)
  say "Cleaning one recording"
  "$sonant" enhance "$work/run" "${noisy[0]}" --out "$work/cleaned"
  say "Listen to these"
  printf 'noisy    %s\ncleaned  %s\n' "${noisy[0]}" "$work/cleaned/${noisy[0]##*/}"
}

# In LJSpeech's layout. A transcript with brackets or a key's sign describes the sound instead of spelling it.
make_tts_corpus() {
  say "Making the corpus"
  mkdir wavs
  local name text
  gzip -dc "$transcripts" | grep -E "^[^ ]+: [-[:alnum:] ,.:;?!']+$" | while IFS=': ' read -r name text; do
    [[ -f $voice/$name.wav ]] || continue
    cp "$voice/$name.wav" "wavs/${name//\//-}.wav"
    echo "${name//\//-}|$text"
  done >metadata.csv
}

run_tts() {
  fetch asterisk-core-sounds-en-wav
  fetch asterisk-core-sounds-en
  once "$work/corpus" make_tts_corpus

  # The same 50 ms frames at half the rate. The few long announcements would take most of the time.
  check_and_train tacotron2_small audio.fft_size=512 audio.window=400 audio.hop=100 audio.n_mels=64 \
    data.max_seconds=8 train.max_steps=3000 "$@"
  say "Scoring sentences that the model has never heard"
  "$sonant" evaluate "$work/run"

  say "Speaking a new sentence"
  "$sonant" synthesize "$work/run" --text "Please enter your message, and then press the pound key." \
    --out "$work/sentence.wav"
  say "Listen to the first; in the second, a diagonal line shows attention moving through the text"
  printf 'sentence   %s\nalignment  %s\n' "$work/sentence.wav" \
    "$(find "$work/run/samples" -name '*-alignment.png' | LC_ALL=C sort | tail -n 1)"
}

if [[ -z ${SONANT:-} ]]; then
  install_build_tools
  say "Building $sonant"
  # shellcheck disable=SC2119 # the arguments are settings, not for CMake
  configure
  compile sonant
fi
"run_$mode" "$@"
