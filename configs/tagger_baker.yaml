# Mandarin prosodic breaks, from the #1 to #4 marks of the Baker corpus's transcript. It needs no audio.
#
#   sonant train tagger_baker data.root=BZNSYP --out breaks
#   sonant synthesize voice --prosody breaks --text "卡尔普陪外孙玩滑梯。" --out slide.wav
recipe: tagger

data:
  format: baker

model:              # a token is one character, with the punctuation after it
  shape: false
  prefixes: 0
  suffixes: 0
  embedding: 128
  lstm: 128         # each way
  layers: 2
  dropout: 0.3
  feature_dropout: 0.05
  rare_dropout: 1

train:
  max_steps: 4000
  batch_size: 64
  learning_rate: 0.004
  beta2: 0.95
  warmup_steps: 50
  schedule: linear
  log_every: 250
  eval_every: 500
  save_every: 2000
