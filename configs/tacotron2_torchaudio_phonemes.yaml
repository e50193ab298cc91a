# torchaudio's TACOTRON2_GRIFFINLIM_PHONE_LJSPEECH.
#
#   python3 scripts/torch_to_safetensors.py \
#       tacotron2_english_phonemes_1500_epochs_ljspeech.pth weights.safetensors
#   sonant import tacotron2_torchaudio_phonemes weights.safetensors --out voice.safetensors
#
# Weights carry neither symbols nor a mel definition, so this file does. The default model sizes are theirs.
# CMUdict stands in for torchaudio's phonemiser: put cmudict.dict (github.com/cmusphinx/cmudict) in the working folder,
# or beside your copy of this file, and the import copies it into the model. A word that it lacks must be given in
# braces, such as {S OW N AH N T}.
recipe: tacotron2

text:
  language: en
  symbols: torchaudio_phonemes
  lexicon: cmudict.dict

audio:
  preset: nvidia
  sample_rate: 22050
  fft_size: 1024
  window: 1024
  hop: 256
  n_mels: 80
  min_hz: 0
  max_hz: 8000
  standardize: false

loss:                 # as it was trained
  mel: l2
  stop_weight: 1
  guided_weight: 0

synthesis:
  window: 0           # attention moves freely, as published; `synthesize --window 4` can stop it skipping words
