recipe: hifigan
data: {root: speech, segment_frames: 4}
audio: {sample_rate: 8000, fft_size: 128, window: 128, hop: 32, n_mels: 8}
model: {size: v3, channels: 8, strides: [8, 4]}
discriminator: {periods: [2], scales: 1, channels: 128}
loss.spectral_steps: 2
train: {max_steps: 4, batch_size: 4, learning_rate: 0.01, log_every: 1}
