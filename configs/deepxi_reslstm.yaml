# Deep Xi's ResLSTM: 10,760,449 parameters, causal, with the mapped a priori SNR as its target.
#
#   sonant train deepxi_reslstm data.root=CORPUS --out run
#
# CORPUS has Deep Xi's folders. For any two folders, give data.speech=... and data.noise=... instead.
recipe: deepxi

data:
  crop_seconds: 4   # longer speech is cropped at random
  min_snr: -10      # each mixture's SNR is drawn between these, in dB
  max_snr: 20

model:
  network: reslstm
  target: xi        # or mask, which learns in fewer steps
  blocks: 5
  width: 512
  causal: true      # false gives ResBiLSTM, with 21,256,449 parameters

train:
  max_steps: 10000
  batch_size: 16
  learning_rate: 0.001
  warmup_steps: 100
  schedule: linear
  clip_norm: 1
  log_every: 100
  eval_every: 1000
  save_every: 1000
