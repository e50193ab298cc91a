# Fits a trained or imported HiFi-GAN to a new speaker, or to the mels that one voice makes.
#
#   sonant align voice --out aligned
#   sonant train hifigan_finetune data.root=aligned --init-from MODEL --out vocoder
#
# MODEL gives the sizes, the mel definition and the discriminators, so none is set here. For a model that was trained
# without any, add 'discriminator.periods=[2,3,5,7,11]' discriminator.scales=3.
recipe: hifigan

train:
  max_steps: 50000
  batch_size: 16
  optimizer: adamw
  beta1: 0.8
  beta2: 0.99
  weight_decay: 0.01
  clip_norm: 0
  learning_rate: 0.0001
  warmup_steps: 200 # the optimisers start afresh
  schedule: exponential
  final_rate_share: 0.5
  log_every: 100
  eval_every: 2000
  save_every: 2000
