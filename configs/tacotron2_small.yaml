# A small English voice that aligns in minutes on two CPU cores. It shows that a corpus can be learned; it will not
# sound good.
#
#   sonant train tacotron2_small data.root=CORPUS --out run
#
# CORPUS has metadata.csv and wavs/, as LJSpeech does.
recipe: tacotron2

data:
  format: ljspeech
  trim_db: 30       # silence at either end teaches attention nothing

text:
  language: en

audio:
  preset: nvidia
  sample_rate: 16000
  fft_size: 1024
  window: 800       # 50 ms
  hop: 200          # 12.5 ms
  n_mels: 80

model:              # a quarter of the full width, with hardly any postnet
  encoder: 128
  prenet: 64
  attention_lstm: 256
  decoder_lstm: 256
  attention: 64
  postnet: 32
  postnet_layers: 2
  reduction: 4      # frames per decoder step
  convolution_dropout: 0.1

loss:
  guided_weight: 0.3

train:
  max_steps: 4500
  batch_size: 16
  learning_rate: 0.003
  warmup_steps: 50
  schedule: linear
  final_rate_share: 0.1
  log_every: 100
  eval_every: 500
  save_every: 500
