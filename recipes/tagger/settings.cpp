#include "tagger/settings.h"

namespace sonant::tagger {

void Settings::declare(Schema& schema) {
  corpus.declare(schema);
  schema.add("data.normalize_labels", normalizes_labels,
             "Whether span labels are read in their standard spelling, such as `O` for `0` and `B-LOC` for `b-Loc`.");
  schema.add("data.max_tokens", max_tokens, "Training sentences with more tokens are left out.").at_least(1);
  schema.add("data.vectors", vectors, "Pretrained word vectors, as GloVe or word2vec text. The model keeps a copy.")
      .fixed();
  schema.add("data.max_vectors", max_vectors, "How many vectors are read, from the top of the file.")
      .at_least(1)
      .at_most(10'000'000)
      .fixed();

  schema.add("model.shape", features.shape, "Whether the model sees a word's pattern of capitals, digits and marks.")
      .fixed();
  schema.add("model.prefixes", features.prefixes, "The longest prefix that it sees, in characters.")
      .at_least(0)
      .at_most(9)
      .fixed();
  schema.add("model.suffixes", features.suffixes, "The longest suffix that it sees.").at_least(0).at_most(9).fixed();
  schema.add("model.embedding", network.embedding, "Width of a token's summed features.")
      .at_least(1)
      .at_most(4096)
      .fixed();
  schema.add("model.lstm", network.lstm, "Units of the LSTM in each direction.").at_least(1).at_most(4096).fixed();
  schema.add("model.layers", network.layers, "Two-way LSTM layers.").at_least(1).at_most(8).fixed();
  schema.add("model.dropout", network.dropout, "Before and after each LSTM layer.").at_least(0).below(1);
  schema.add("model.feature_dropout", feature_dropout, "How often each feature of a token is hidden in training.")
      .at_least(0)
      .below(1);
  schema
      .add("model.rare_dropout", rare_dropout,
           "A feature that occurs n times is also hidden with probability this / (this + n), to prepare for unseen "
           "words.")
      .at_least(0);
}

}  // namespace sonant::tagger
