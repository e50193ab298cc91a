# A small causal enhancer that trains in minutes on two CPU cores.
#
#   sonant train deepxi_small data.root=CORPUS --out run
#
# CORPUS has Deep Xi's folders. For any two folders, give data.speech=... and data.noise=... instead.
recipe: deepxi

data:
  crop_seconds: 2   # longer speech is cropped at random
  min_snr: -10      # each mixture's SNR is drawn between these, in dB
  max_snr: 20

audio:
  sample_rate: 16000
  window: 512       # 32 ms
  hop: 256          # 16 ms

model:
  target: mask      # learns in fewer steps than Deep Xi's xi
  blocks: 10

train:
  max_steps: 7000
  batch_size: 8
  optimizer: adamw
  weight_decay: 0.05
  learning_rate: 0.003
  warmup_steps: 50
  schedule: linear
  clip_norm: 1
  log_every: 100
  eval_every: 1000
  save_every: 1000
