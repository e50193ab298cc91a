# The recommended causal enhancer: 20 blocks with the mask target. It can stream.
#
#   sonant train deepxi_mask data.root=CORPUS --out run
#
# CORPUS has Deep Xi's folders. For any two folders, give data.speech=... and data.noise=... instead.
recipe: deepxi

data:
  crop_seconds: 3   # longer speech is cropped at random
  min_snr: -10      # each mixture's SNR is drawn between these, in dB
  max_snr: 15

augment:
  max_noises: 2     # sums of noises stretch a small collection

model:
  target: mask
  blocks: 20

train:
  max_steps: 14000  # a large corpus repays many more
  batch_size: 8
  optimizer: adamw
  weight_decay: 0.1
  learning_rate: 0.003
  warmup_steps: 100
  schedule: linear
  clip_norm: 1
  log_every: 200
  eval_every: 2000
  save_every: 2000
