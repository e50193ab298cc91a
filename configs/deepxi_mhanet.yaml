# Deep Xi's MHANet-1.1c: 4,600,321 parameters, causal attention, with the mapped a priori SNR as its target.
#
#   sonant train deepxi_mhanet data.root=CORPUS --out run
#
# CORPUS has Deep Xi's folders. For any two folders, give data.speech=... and data.noise=... instead.
recipe: deepxi

data:
  crop_seconds: 4   # also the most that the model looks back
  min_snr: -10      # each mixture's SNR is drawn between these, in dB
  max_snr: 20

model:
  network: mhanet
  target: xi        # or mask, which learns in fewer steps
  blocks: 5
  width: 256
  heads: 8
  feed_forward: 1024

train:
  max_steps: 20000
  batch_size: 16
  learning_rate: 0.0005
  warmup_steps: 1000  # blocks that normalise last diverge without a long warm-up
  schedule: linear
  beta2: 0.98
  clip_norm: 1
  log_every: 100
  eval_every: 1000
  save_every: 1000
