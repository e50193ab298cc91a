# Full-size Tacotron 2 for an hour of 16 kHz English, such as a CMU ARCTIC speaker. It wants a GPU.
#
#   sonant train tacotron2_arctic data.root=CORPUS text.lexicon=cmudict.dict --out run
#
# CORPUS has metadata.csv and wavs/, as LJSpeech does. An hour is too little to learn English spelling from, so give a
# CMUdict-format lexicon; without one the model reads letters.
recipe: tacotron2

data:
  format: ljspeech
  trim_db: 30
  valid_share: 0.03

text:
  language: en

audio:
  preset: nvidia
  sample_rate: 16000
  fft_size: 1024
  window: 800       # 50 ms
  hop: 200          # 12.5 ms
  n_mels: 80

model:
  reduction: 2      # frames per decoder step

loss:
  mel: l1
  stop_weight: 5
  guided_weight: 0.2

train:
  max_steps: 6000
  batch_size: 32
  optimizer: adamw
  weight_decay: 0.01
  learning_rate: 0.001
  warmup_steps: 100
  schedule: cosine
  final_rate_share: 0.05
  log_every: 100
  eval_every: 500
  save_every: 1000
