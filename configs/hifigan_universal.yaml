# The authors' UNIVERSAL_V1 and LJ_V1, from jik876/hifi-gan. They take the authors' own mel.
#
#   python3 scripts/torch_to_safetensors.py g_02500000 do_02500000 weights.safetensors
#   sonant import hifigan_universal weights.safetensors --out vocoder.safetensors
#
# The second file has the discriminators, which only fine-tuning needs. For V2 or V3, change model.size.
recipe: hifigan

audio:
  preset: hifigan
  sample_rate: 22050
  fft_size: 1024
  window: 1024
  hop: 256
  n_mels: 80
  min_hz: 0
  max_hz: 8000

model:
  size: v1
