# The full-size Tacotron 2 on a folder that TensorFlowTTS has preprocessed. Its ids, mels and statistics are used as
# they are, and its mapper gives the symbols.
#
#   sonant train tacotron2_dump data.root=dump_ljspeech --out run
#
# A dump does not record its audio settings, so those below must be the ones that made it. These are the settings of
# ljspeech_preprocess.yaml; for Baker, use tacotron2_baker.yaml with data.format=dump.
recipe: tacotron2

data:
  format: dump

audio:
  preset: tensorflowtts
  sample_rate: 22050
  fft_size: 1024
  window: 1024      # win_length, or fft_size where that is null
  hop: 256
  n_mels: 80
  min_hz: 80
  max_hz: 7600

train:
  max_steps: 100000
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
