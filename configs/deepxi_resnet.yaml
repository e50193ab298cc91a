# Deep Xi's ResNet-1.1c: 1,949,953 parameters, causal, with the mapped a priori SNR as its target.
#
#   sonant train deepxi_resnet data.root=CORPUS --out run
#
# CORPUS has Deep Xi's folders. For any two folders, give data.speech=... and data.noise=... instead.
recipe: deepxi

data:
  crop_seconds: 4   # longer speech is cropped at random
  min_snr: -10      # each mixture's SNR is drawn between these, in dB
  max_snr: 20

audio:
  sample_rate: 16000
  window: 512       # 32 ms
  hop: 256          # 16 ms

model:
  target: xi        # or mask, which learns in fewer steps
  blocks: 40
  width: 256
  bottleneck: 64
  causal: true      # false gives ResNet-1.1n, which also looks ahead

train:
  max_steps: 5000   # enough for an hour or two of speech; a large corpus repays many more
  batch_size: 16
  learning_rate: 0.002
  warmup_steps: 50
  schedule: linear
  clip_norm: 1
  log_every: 50
  eval_every: 500
  save_every: 500
