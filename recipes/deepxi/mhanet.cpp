#include "deepxi/mhanet.h"

#include <algorithm>

#include "ops/elementwise.h"

namespace sonant::deepxi {

AttentionBlock::AttentionBlock(const Scope& scope, const Settings& settings)
    : heads(settings.heads),
      queries_keys_values(scope / "queries_keys_values", settings.width, 3 * settings.width, 1),
      mix(scope / "mix", settings.width, settings.width, 1),
      first_norm(scope / "first_norm", settings.width, norm_epsilon),
      widen(scope / "widen", settings.width, settings.feed_forward),
      narrow(scope / "narrow", settings.feed_forward, settings.width),
      second_norm(scope / "second_norm", settings.width, norm_epsilon) {}

Tensor AttentionBlock::operator()(const Tensor& x, AttentionCache* cache) const {
  const Tensor attended = first_norm(add(x, mix(causal_self_attention(queries_keys_values(x), heads, cache))));
  return second_norm(add(attended, narrow(relu(widen(attended)))));
}

MhaNet::MhaNet(const Scope& scope, const Settings& settings)
    : segment_frames_(settings.frames_for(settings.crop_samples())),
      stem_(scope / "stem", settings.bins(), settings.width, 1),
      stem_norm_(scope / "stem", settings.width, norm_epsilon),
      positions_(scope.weight("positions", {settings.positions, settings.width}, Initializer::uniform(0.05))),
      output_(scope / "output", settings.width, settings.bins()) {
  for (Index block = 0; block < settings.blocks; ++block) blocks_.emplace_back(scope / "blocks" / block, settings);
}

Tensor MhaNet::run(const Tensor& magnitudes, std::vector<AttentionCache>* caches) const {
  const Index first_position = caches == nullptr ? 0 : caches->front().frames;
  Tensor x = add_positions(relu(stem_norm_(stem_(magnitudes))), positions_, first_position);  // [batch, frames, width]
  for (std::size_t block = 0; block < blocks_.size(); ++block)
    x = blocks_[block](x, caches == nullptr ? nullptr : &(*caches)[block]);
  return output_(x);
}

// One row [frames, bins].
void MhaNet::stream(const Tensor& magnitudes, const Tensor& logits, Segment& segment) const {
  const Index bins = magnitudes.columns(), kept = segment_frames_ / 2;
  if (!segment.magnitudes)
    segment = {Tensor::empty({segment_frames_, bins}, magnitudes.device()),
               std::vector(blocks_.size(), AttentionCache{segment_frames_})};
  for (Index done = 0; done < magnitudes.rows();) {
    Index known = segment.caches.front().frames, filled = known;
    if (known == segment_frames_) {
      segment.magnitudes.slice(0, kept).copy_from(segment.magnitudes.slice(known - kept, known));
      for (AttentionCache& cache : segment.caches) cache.frames = 0;
      known = 0;
      filled = kept;
    }
    const Index count = std::min(segment_frames_ - filled, magnitudes.rows() - done), fed = filled + count - known;
    segment.magnitudes.slice(filled, filled + count).copy_from(magnitudes.slice(done, done + count));
    const Tensor result = run(segment.magnitudes.part(known * bins, {1, fed, bins}), &segment.caches);
    logits.slice(done, done + count).copy_from(result.part((fed - count) * bins, {count, bins}));
    done += count;
  }
}

Sequence MhaNet::operator()(const Sequence& magnitudes, NetworkState* state) const {
  if (state == nullptr && magnitudes.frames() <= segment_frames_)
    return magnitudes.with(run(magnitudes.values, nullptr));
  expect_shapes(magnitudes.batch() == 1 && !Tape::is_recording(), "mhanet",
                "only one row, in inference, may be longer than a crop", {magnitudes.values});
  const Shape row{magnitudes.frames(), magnitudes.values.columns()};
  const Tensor logits = empty_like(magnitudes.values);
  Segment alone;
  stream(magnitudes.values.reshaped(row), logits.reshaped(row), state == nullptr ? alone : state_as<Segment>(*state));
  return magnitudes.with(logits);
}

}  // namespace sonant::deepxi
