# The full-size HiFi-GAN, for tacotron2_ljspeech. It wants a GPU.
#
#   sonant train hifigan_v1 data.root=LJSpeech-1.1 --out vocoder
#   sonant synthesize voice --vocoder vocoder --text "Hello, world." --out hello.wav
#
# The corpus is any that Tacotron 2 reads, or a folder of audio. model.size=v2 and v3 are smaller and faster.
recipe: hifigan

data:
  valid_share: 0.01 # the sentences that tacotron2_ljspeech holds out

audio:              # NVIDIA's mel, as in tacotron2_ljspeech
  preset: nvidia
  sample_rate: 22050
  fft_size: 1024
  window: 1024
  hop: 256
  n_mels: 80

model:
  size: v1

loss:
  spectral_steps: 20000 # cheap steps, before the discriminators join

train:
  max_steps: 500000
  batch_size: 16
  optimizer: adamw
  beta1: 0.8
  beta2: 0.99
  weight_decay: 0.01
  clip_norm: 0
  learning_rate: 0.0002
  schedule: exponential
  final_rate_share: 0.5 # the paper's 0.999 an epoch, on LJSpeech
  log_every: 100
  eval_every: 5000
  save_every: 5000
  keep_every: 100000
