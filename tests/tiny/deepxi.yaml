recipe: deepxi
data: {speech: speech/wavs, noise: noise, crop_seconds: 0.7}
audio: {sample_rate: 8000, window: 64, hop: 32}
model: {target: mask, blocks: 1, width: 16, bottleneck: 12}
train: {max_steps: 4, batch_size: 4, learning_rate: 0.01, log_every: 1}
