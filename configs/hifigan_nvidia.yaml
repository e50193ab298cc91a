# The authors' LJ_FT_T2_V1, from jik876/hifi-gan. It was fine-tuned on NVIDIA's Tacotron 2, so it takes NVIDIA's mel
# and fits tacotron2_nvidia and tacotron2_ljspeech.
#
#   python3 scripts/torch_to_safetensors.py generator_v1 weights.safetensors
#   sonant import hifigan_nvidia weights.safetensors --out vocoder.safetensors
#
# For V2 or V3, change model.size.
recipe: hifigan

audio:
  preset: nvidia
  sample_rate: 22050
  fft_size: 1024
  window: 1024
  hop: 256
  n_mels: 80
  min_hz: 0
  max_hz: 8000

model:
  size: v1
