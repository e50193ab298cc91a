# Chunks or named entities from files with a token on each line, in a few minutes on two CPU cores.
#
#   sonant train tagger_columns data.root=CORPUS --out run
#
# CORPUS has files with train, dev and test in their names; data.train, data.valid and data.test name others. Only the
# first is needed. A blank line ends a sentence, and labels are IOB1, IOB2 or BIOES.
recipe: tagger

data:
  format: columns
  word_column: 0        # detected; usually the first
  label_column: 0       # detected; usually the last
  feature_columns: []   # further inputs, such as [2] for a column of parts of speech

model:
  prefixes: 4
  suffixes: 4
  embedding: 192
  lstm: 192             # each way
  dropout: 0.5
  feature_dropout: 0.2
  rare_dropout: 3       # most names in new text are unseen

train:
  max_steps: 6000
  batch_size: 32
  optimizer: adamw
  weight_decay: 0.2
  learning_rate: 0.004
  beta2: 0.95           # a long memory gives rare features huge steps
  warmup_steps: 50
  schedule: linear
  log_every: 250
  eval_every: 6000      # only at the end, since a small validation split would pick a lucky early model
  save_every: 2000
