#include "train/exchange.h"

#include <algorithm>

#include "core/gradient_watch.h"
#include "io/hash.h"

namespace sonant {
namespace {

class BucketWatch final : public GradientWatch {
 public:
  // `known` is what `last_writers` came to in an earlier pass, or empty.
  BucketWatch(Reducer& reducer, const std::vector<Tensor>& buckets, std::vector<Index> known)
      : last_writers(buckets.size()), reducer_(reducer), buckets_(buckets), known_(std::move(known)) {}

  void will_write(const Tensor& gradient) override {
    for (Index place = 0; place < std::ssize(buckets_); ++place) {
      const float *begin = buckets_[place].data(), *end = begin + buckets_[place].count();
      if (gradient.data() >= end || gradient.data() + gradient.count() <= begin) continue;
      if (place < released_) throw std::logic_error("a gradient was written after its bucket had been released");
      last_writers[place] = op_;
    }
  }

  void op_is_done() override {
    while (released_ < std::ssize(known_) && known_[released_] <= op_) release_next();
    ++op_;
  }

  void release_the_rest() {
    while (released_ < std::ssize(buckets_)) release_next();
  }

  std::vector<Index> last_writers;

 private:
  void release_next() {
    reducer_.release(released_, buckets_[released_]);
    ++released_;
  }

  Reducer& reducer_;
  const std::vector<Tensor>& buckets_;
  std::vector<Index> known_;
  Index op_ = 0, released_ = 0;
};

std::string hash_of(const Tensor& tensor) {
  const std::vector<float> values = tensor.values();
  return std::to_string(hash_bytes(bytes_of(std::span(values))));
}

}  // namespace

Exchange::Exchange(Cluster& cluster, Parameters& parameters, Index bucket)
    : cluster_(cluster),
      parameters_(parameters),
      bucket_(bucket),
      reducer_(make_reducer(cluster, parameters.device())) {
  copy_parameters_of_first();
}

std::vector<Tensor> Exchange::buckets_of(const Tensor& gradients) const {
  std::vector<Tensor> buckets;
  for (Index end = gradients.count(); end > 0; end -= bucket_)
    buckets.push_back(gradients.slice(std::max<Index>(end - bucket_, 0), end));
  return buckets;
}

void Exchange::backward(Tape& tape, const std::vector<Tensor>& buckets, const StepGraphs::Key& key) {
  const auto known = last_writers_.find(key);
  BucketWatch watch(*reducer_, buckets, known == last_writers_.end() ? std::vector<Index>() : known->second);
  tape.backward();
  watch.release_the_rest();
  // The CPU has nothing to overlap the sums with, and no end of keys.
  if (!parameters_.device().is_cpu()) last_writers_[key] = watch.last_writers;
}

void Exchange::release(const std::vector<Tensor>& buckets) {
  for (Index place = 0; place < std::ssize(buckets); ++place) reducer_->release(place, buckets[place]);
}

// Its sum is then the first process's value, exactly. A mean would round the buffers that are constant.
const Tensor& Exchange::only_in_first(const Tensor& tensor) const {
  if (!cluster_.is_first()) tensor.clear();
  return tensor;
}

void Exchange::finish(std::vector<Tensor> buckets, const Tensor& losses) {
  for (const Tensor& piece : {losses, only_in_first(parameters_.buffers())}) {
    if (piece.count() == 0) continue;
    reducer_->release(std::ssize(buckets), piece);
    buckets.push_back(piece);
  }
  reducer_->finish(buckets);
}

void Exchange::copy_parameters_of_first() {
  for (const Tensor& tensor : {parameters_.weights(), parameters_.buffers()}) {
    const std::vector<Tensor> pieces = buckets_of(only_in_first(tensor));
    release(pieces);
    reducer_->finish(pieces);
  }
}

std::optional<Index> Exchange::mend_drift() {
  const std::optional<Index> other =
      cluster_.first_to_differ(hash_of(parameters_.weights()) + hash_of(parameters_.buffers()));
  if (other) copy_parameters_of_first();
  return other;
}

}  // namespace sonant
