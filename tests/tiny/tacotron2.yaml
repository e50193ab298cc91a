recipe: tacotron2
data.root: speech
audio: {sample_rate: 8000, fft_size: 256, window: 256, hop: 200, n_mels: 12}
model: {encoder: 6, prenet: 4, attention_lstm: 4, decoder_lstm: 4, attention: 4, location_filters: 2, location_taps: 5,
        postnet: 4, encoder_layers: 1, postnet_layers: 2, reduction: 2}
train: {max_steps: 4, batch_size: 4, learning_rate: 0.01, log_every: 1}
