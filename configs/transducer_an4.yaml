# A small recogniser for CMU's AN4: 42 minutes of spelled names, numbers and dates. It suits other small corpora too.
#
#   sonant train transducer_an4 data.root=CORPUS --out run
#
# CORPUS has the Kaldi folders train/ and test/, each with wav.scp and text.
recipe: transducer

data:
  format: kaldi

audio:
  sample_rate: 16000
  n_mels: 64
  centring: level     # an utterance of one word is too short to show its microphone's colour

augment:
  speed: 0.1
  tempo: 0.15
  band_masks: 2
  band_mask_share: 0.2
  time_masks: 1.5     # in each second

model:
  encoder: 192
  layers: 3
  predictor: stateless
  context: 4
  embedding: 64
  joint: 128
  dropout: 0.2

search:
  beam: 4
  length_penalty: 1
  piece_seconds: 6    # as long as the longest training utterances

train:
  max_steps: 8000
  batch_size: 16
  optimizer: adamw
  weight_decay: 0.1
  learning_rate: 0.003
  warmup_steps: 200
  schedule: linear
  log_every: 250
  eval_every: 8000    # the 270 held-out words are too few to choose among checkpoints; lower it for a larger corpus
  save_every: 1000
