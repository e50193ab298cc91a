# A small vocoder for tacotron2_small and tacotron2_arctic that trains in minutes on two CPU cores. With no
# discriminators it is clear, but buzzes; to mend that, give it some and a GPU.
#
#   sonant train hifigan_small data.root=CORPUS --out vocoder
#   sonant synthesize voice --vocoder vocoder --text "Hello, world." --out hello.wav
#
# CORPUS is any corpus that Tacotron 2 reads, or a folder of audio.
recipe: hifigan

audio:
  preset: nvidia
  sample_rate: 16000
  fft_size: 1024
  window: 800       # 50 ms
  hop: 200          # 12.5 ms
  n_mels: 80

model:
  size: v3
  channels: 256
  strides: [2]
  stft_hop: 100     # an inverse STFT in place of further strides, which learns far more in a minute

discriminator:      # none: spectral losses alone
  periods: []
  scales: 0

train:
  max_steps: 12000
  batch_size: 8
  optimizer: adamw
  beta1: 0.8
  beta2: 0.99
  weight_decay: 0.01
  clip_norm: 0
  learning_rate: 0.003
  warmup_steps: 100
  schedule: linear
  log_every: 500
  eval_every: 2000
  save_every: 2000
