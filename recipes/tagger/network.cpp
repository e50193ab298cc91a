#include "tagger/network.h"

#include <algorithm>

#include "ops/elementwise.h"
#include "ops/embedding.h"

namespace sonant::tagger {

std::vector<Tensor> collate(std::span<const Item> items, Index tokens, Index slots, Index tag_count) {
  const Index size = std::ssize(items);
  std::vector<Id> features(size * tokens * slots), vectors(size * tokens), tags(size * tokens), lengths;
  for (Index row = 0; row < size; ++row) {
    std::ranges::copy(items[row].features, features.begin() + row * tokens * slots);
    std::ranges::copy(items[row].vectors, vectors.begin() + row * tokens);
    std::ranges::copy(items[row].tags, tags.begin() + row * tokens);
    lengths.push_back(static_cast<Id>(items[row].tokens()));
  }
  const Sequence checked = make_tags(tags, lengths, tag_count, cpu);
  return {Tensor::from(features, {size, tokens, slots}, cpu), Tensor::from(vectors, {size, tokens}, cpu),
          checked.values, checked.lengths};
}

Network::Network(const Scope& scope, const NetworkSettings& settings, const Features& features, const TagSet& tags)
    : dropout_(settings.dropout),
      embedding_(
          scope.table("embedding", "features", {features.count(), settings.embedding}, Initializer::uniform(0.1))),
      output_(scope / "output", 2 * settings.lstm, tags.count()),
      transitions_(scope.weight("transitions", {tags.count() + 1, tags.count() + 1}, {})) {
  if (features.vector_count() > 0) {
    pretrained_.emplace(Pretrained{scope.buffer("vectors", {features.vector_count(), features.vector_width()}, 0),
                                   Linear(scope / "vector_projection", features.vector_width(), settings.embedding)});
  }
  for (Index layer = 0; layer < settings.layers; ++layer)
    layers_.emplace_back(scope / "lstm" / layer, layer == 0 ? settings.embedding : 2 * settings.lstm, settings.lstm);
}

void Network::on_device(const TagSet& tags) {
  forbidden_ = Tensor::from(tags.forbidden_moves(), transitions_.shape(), device());
}

void Network::set_vectors(const std::vector<float>& rows) const {
  if (pretrained_) pretrained_->vectors.upload<float>(rows);
}

Sequence Network::emissions(const Tokens& tokens, const Draws* draws) const {
  const auto dropped = [&](const Sequence& x, const std::string& site) {
    return draws == nullptr ? x : x.with(drop(x.values, draws->dropout(site, dropout_)));
  };
  Sequence x = embed(tokens.features, embedding_);  // [batch, tokens, embedding]
  if (pretrained_)
    x.values = add(x.values, pretrained_->projection(embed(x.with(tokens.vectors), pretrained_->vectors).values));
  for (std::size_t layer = 0; layer < layers_.size(); ++layer)
    x = layers_[layer](dropped(x, "lstm." + std::to_string(layer)));  // [batch, tokens, 2 * lstm]
  return x.with(output_(dropped(x, "output").values));
}

}  // namespace sonant::tagger
