# Parts of speech from a Universal Dependencies treebank, in a few minutes on two CPU cores.
#
#   sonant train tagger_conllu data.root=TREEBANK --out run
#
# TREEBANK has .conllu files with train, dev and test in their names; data.train, data.valid and data.test name others.
recipe: tagger

data:
  format: conllu
  label_column: 4   # UPOS; 5 is XPOS

model:
  prefixes: 5
  suffixes: 5
  embedding: 256
  lstm: 192         # each way
  dropout: 0.45
  feature_dropout: 0.2
  rare_dropout: 1

train:
  max_steps: 6000
  batch_size: 64
  learning_rate: 0.005
  beta2: 0.9        # a long memory gives rare features huge steps
  warmup_steps: 50
  schedule: linear
  log_every: 250
  eval_every: 500
  save_every: 2000
