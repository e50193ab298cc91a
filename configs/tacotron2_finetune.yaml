# Teaches a trained or imported Tacotron 2 a new voice or language from an hour or two of speech.
#
#   sonant train tacotron2_finetune data.root=CORPUS --init-from MODEL --out run
#
# MODEL gives the sizes, the mel definition, the statistics, the language and the lexicon, so none is set here. For
# another language add text.language=none, or zh. New symbols and speakers get new rows; the others keep theirs.
recipe: tacotron2

data:
  format: ljspeech  # metadata.csv and wavs/; or baker, filelist or kaldi
  trim_db: 40       # removes silence from the ends, but keeps a last soft consonant

text:
  symbols: data     # lets the model's table grow

train:
  max_steps: 4000   # an hour of speech is soon learned by heart; model.safetensors keeps the best step
  batch_size: 32
  learning_rate: 0.0003
  warmup_steps: 200 # the optimiser starts afresh, and its first steps could undo the alignment
  schedule: cosine
  final_rate_share: 0.03
  weight_decay: 1e-6
  clip_norm: 1
  log_every: 50
  eval_every: 250
  save_every: 250
