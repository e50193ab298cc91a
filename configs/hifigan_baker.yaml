# The full-size HiFi-GAN for Mandarin, for tacotron2_baker. It wants a GPU.
#
#   sonant train hifigan_baker data.root=BZNSYP --out vocoder
#
# The corpus is Baker as it is distributed, or TensorFlowTTS's dump of it.
recipe: hifigan

data:
  valid_share: 0.01 # the sentences that tacotron2_baker holds out
  segment_frames: 28

audio:              # TensorFlowTTS's features for Baker
  preset: tensorflowtts
  sample_rate: 24000
  fft_size: 2048
  window: 1200      # 50 ms
  hop: 300          # 12.5 ms
  n_mels: 80

model:
  size: v1
  strides: [10, 5, 3, 2]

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
