recipe: transducer
data: {root: speech, format: ljspeech}
audio: {sample_rate: 8000, fft_size: 256, window: 200, hop: 80, n_mels: 12}
model: {subsampling: 2, convolutions: 1, encoder: 8, layers: 1, embedding: 4, joint: 8}
train: {max_steps: 4, batch_size: 4, learning_rate: 0.01, log_every: 1}
