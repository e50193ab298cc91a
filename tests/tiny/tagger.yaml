recipe: tagger
data.root: words
model: {embedding: 4, lstm: 4, prefixes: 1, suffixes: 1}
train: {max_steps: 4, batch_size: 4, learning_rate: 0.01, log_every: 1}
