# The full-size Tacotron 2 for a day's worth of English speech, such as LJSpeech. It wants a GPU.
#
#   sonant train tacotron2_ljspeech data.root=LJSpeech-1.1 --out run
#
# The corpus has metadata.csv and wavs/. Add text.lexicon=cmudict.dict to learn from phonemes, which mispronounce less.
recipe: tacotron2

data:
  format: ljspeech
  trim_db: 40       # removes silence from the ends, but keeps a last soft consonant
  valid_share: 0.01 # about 130 of LJSpeech's sentences

text:
  language: en

audio:              # NVIDIA's mel, which WaveGlow reads
  preset: nvidia
  sample_rate: 22050
  fft_size: 1024
  window: 1024      # 46 ms
  hop: 256          # 11.6 ms
  n_mels: 80

model:
  reduction: 1      # frames per decoder step; 2 takes half the time and sounds a little duller

train:
  max_steps: 100000 # about 500 passes over LJSpeech
  batch_size: 64
  learning_rate: 0.001
  warmup_steps: 1000
  schedule: cosine
  final_rate_share: 0.01
  weight_decay: 1e-6
  clip_norm: 1
  log_every: 100
  eval_every: 2000
  save_every: 2000
  keep_every: 20000
