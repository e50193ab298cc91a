# NVIDIA's published LJSpeech model, from NVIDIA/tacotron2 or DeepLearningExamples.
#
#   python3 scripts/torch_to_safetensors.py tacotron2_statedict.pt weights.safetensors
#   sonant import tacotron2_nvidia weights.safetensors --out voice.safetensors
#
# Weights carry neither symbols nor a mel definition, so this file does. The default model sizes are theirs.
recipe: tacotron2

text:
  language: en
  symbols: nvidia     # 148: marks, letters and ARPAbet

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
