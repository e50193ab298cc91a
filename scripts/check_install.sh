#!/usr/bin/env bash
# Installs Sonant in each way that a user can, and checks that it trains and enhances away from the checkout.
#
#   scripts/check_install.sh [tarball] [deb] [clone]
#
# Without arguments it does all three. The first two take the packages of scripts/package.sh, and run them as an
# ordinary user in a minimal Debian 12, which debootstrap makes in a temporary folder. That needs root or sudo; MIRROR
# picks its source. `clone` builds and installs the last commit, without CUDA, and removes the clone before the check.
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

(($# > 0)) || set -- tarball deb clone
for way; do
  [[ $way =~ ^(tarball|deb|clone)$ ]] || fail "there is no check '$way'; choose from tarball, deb and clone"
  [[ $way == clone || -d $build/packages ]] || fail "there is no $build/packages; run scripts/package.sh first"
done
work=$(mktemp -d)
tree=$work/debian
trap 'if [[ -d $tree ]]; then as_root rm -rf --one-file-system "$tree"; fi; rm -rf "$work"' EXIT

# Notes that swell and fade stand in for speech.
make_recordings() {
  local note
  mkdir -p "$1"/{speech,noise}
  for note in {1..20}; do
    sox -R -n -r 16000 -b 16 "$1/speech/$note.wav" synth 2 triangle "%-$note" vol 0.5 tremolo 3 100
    sox -R -n -r 16000 -b 16 "$1/noise/$note.wav" synth 3 whitenoise vol 0.5 lowpass $((note * 300 + 1000)) norm -12
  done
}

# exercise PREFIX runs in a folder of recordings. It is handed to another shell, so it uses nothing else from here.
exercise() {
  set -euo pipefail
  export PATH=$1/bin:$PATH XDG_CACHE_HOME=$PWD/cache
  [[ $(command -v sonant) == "$1/bin/sonant" ]]
  ls "$1"/share/{doc/sonant/LICENSE,zsh/*/_sonant}
  sonant doctor
  sonant init deepxi_small | cmp - "$1/share/sonant/configs/deepxi_small.yaml"

  # shellcheck source=completions/sonant.bash
  source "$1/share/bash-completion/completions/sonant"
  COMP_LINE='sonant train --device cuda:1 deepxi_sm' COMP_WORDS=(sonant train --device cuda : 1 deepxi_sm) COMP_CWORD=6
  _sonant
  [[ ${COMPREPLY[*]} == deepxi_small ]]

  sonant mix speech noise --snr 0 --split test --out corpus
  sonant train deepxi_small data.root=corpus data.speech=speech data.noise=noise train.max_steps=100 --out run
  sonant enhance run corpus/test_noisy_speech --out cleaned
  sonant score corpus/test_clean_speech cleaned --json | grep -oP '"si_sdr": *\K[-0-9.]+' |
    awk 'NR == 1 { ratio = $1 } END { print "SI-SDR, from 0 dB:", ratio; exit ratio < 5 }'
}

# in_tree USER_ID COMMAND... The mount is private to the command.
in_tree() {
  as_root unshare --root "$tree" --wd /home/user --mount-proc --pid --fork --setuid "$1" --setgid "$1" \
    env -i HOME=/home/user PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive "${@:2}"
}

# fresh_tree PACKAGE leaves the package and the recordings in the user's home.
fresh_tree() {
  as_root rm -rf --one-file-system "$tree"
  if [[ -f $work/debian.tar ]]; then
    as_root tar -xf "$work/debian.tar" -C "$work"
  else
    install_missing debootstrap
    as_root debootstrap --variant=minbase bookworm "$tree" ${MIRROR:+"$MIRROR"} >/dev/null
    as_root tar -cf "$work/debian.tar" -C "$work" debian
  fi
  as_root cp -r "$work/recordings" "$tree/home/user"
  as_root cp "$1" "$tree/home/user"
  as_root chown -R 1000:1000 "$tree/home/user"
}

check_tarball() {
  fresh_tree "$build"/packages/sonant-*.tar.gz
  in_tree 1000 sh -ec 'mkdir "my programs"; tar -xzf sonant-*.tar.gz -C "my programs" --strip-components 1'
  in_tree 1000 bash -c "$(declare -f exercise); exercise '/home/user/my programs'"
}

check_deb() {
  fresh_tree "$build"/packages/sonant_*.deb
  in_tree 0 sh -ec 'apt-get -qq update; apt-get -qq install -y ./sonant_*.deb >/dev/null'
  in_tree 1000 bash -c "$(declare -f exercise); exercise /usr"
}

check_clone() {
  install_missing git
  git clone --quiet "file://$root" "$work/clone"
  (
    # shellcheck source=scripts/setup.sh
    SONANT_BUILD='' source "$work/clone/scripts/setup.sh"
    install_build_tools
    configure -DSONANT_CUDA=OFF -DSONANT_TESTS=OFF -DSONANT_WERROR=ON
    compile sonant >/dev/null
    cmake --install "$build" --prefix "$work/prefix" >/dev/null
  )
  rm -rf "$work/clone"
  cp -r "$work/recordings" "$work/home"
  env -C "$work/home" bash -c "$(declare -f exercise); exercise \"\$1\"" - "$work/prefix"
}

install_missing sox
make_recordings "$work/recordings"
for way; do
  say "Installing from the $way"
  "check_$way"
done
say "Passed: $*"
