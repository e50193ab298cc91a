# The full-size Tacotron 2 for Mandarin, on the Baker corpus (BZNSYP, or CSMSC) as it is distributed. It wants a GPU.
#
#   sonant train tacotron2_baker data.root=BZNSYP --out run
#   sonant synthesize run --text "你好，{shi4 jie4}。" --out hello.wav
#
# The corpus has ProsodyLabeling/000001-010000.txt and Wave/. For TensorFlowTTS's dump of it, add data.format=dump.
recipe: tacotron2

data:
  format: baker
  trim_db: 60       # as TensorFlowTTS trims
  valid_share: 0.01 # about 100 sentences

text:
  language: zh      # initials, toned finals and prosody marks

audio:              # TensorFlowTTS's features for Baker
  preset: tensorflowtts
  sample_rate: 24000
  fft_size: 2048
  window: 1200      # 50 ms
  hop: 300          # 12.5 ms
  n_mels: 80

model:
  reduction: 2      # frames per decoder step

train:
  max_steps: 80000  # about 500 passes over Baker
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
