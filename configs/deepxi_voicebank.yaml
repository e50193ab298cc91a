# Deep Xi's ResNet-1.1c on VoiceBank+DEMAND (Valentini-Botinhao and others), as it is distributed.
#
#   sonant train deepxi_voicebank data.root=CORPUS --out run
#
# CORPUS has clean_trainset_28spk_wav, noisy_trainset_28spk_wav, clean_testset_wav and noisy_testset_wav.
recipe: deepxi

data:
  valid_speakers: 2   # held out of training, and validated on as they were recorded
  remix: true         # speech gets any pair's noise at a new SNR; false keeps the pairs as they are
  min_snr: 0          # the corpus's own range, in dB
  max_snr: 15
  crop_seconds: 4

audio:
  sample_rate: 16000  # the 48 kHz files are resampled once, and scored at this rate
  window: 512
  hop: 256

model:
  target: xi
  blocks: 40
  width: 256
  bottleneck: 64
  causal: true

train:
  max_steps: 70000    # about 100 passes over the corpus
  batch_size: 16
  learning_rate: 0.001
  warmup_steps: 500
  schedule: linear
  clip_norm: 1
  log_every: 200
  eval_every: 2000
  save_every: 2000
