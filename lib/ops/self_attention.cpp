#include "ops/self_attention.h"

#include <algorithm>
#include <cmath>

#include "core/launch.h"
#include "ops/self_attention_kernels.h"

namespace sonant {
namespace {

// The same rows of each of several heads, which lie `rows_per_head` apart.
Matrices of_heads(const Matrix& all, Index first_head, Index rows_per_head, Index first_row, Index rows) {
  return {all.row_block(first_head * rows_per_head + first_row, rows), rows_per_head * all.stride};
}

// One block's scores or weights.
struct BlockMatrix {
  Matrix all;

  Matrices by_head(const QueryBlock& block) const {
    return of_heads(all.column_block(0, block.keys), 0, block.queries, 0, block.queries);
  }
};

template <class T>
class SelfAttention {
 public:
  SelfAttention(const Tensor& x, Index heads, AttentionCache& cache)
      : device_(x.device()),
        layout_{x.size(0), x.size(1), 3, heads, x.columns() / 3 / heads, cache.capacity, cache.frames},
        all_heads_(layout_.batch * heads),
        frames_(layout_.frames),
        size_(layout_.size),
        output_(Tensor::empty({all_heads_ * frames_, size_}, device_)),
        log_totals_(Tensor::empty({all_heads_ * frames_}, device_)) {
    if (!cache.heads.storage) cache.heads = empty_operand(3 * all_heads_ * cache.capacity, size_, device_);
    heads_ = cache.heads;
    cache.frames += frames_;
    launch(device_, x.rows(), x.columns(), SplitHeads<T>{layout_, x.data(), rows_of<T>(heads_)});
  }

  void forward(const Tensor& y) const {
    each_block([&](Index heads, const QueryBlock& block) {
      const Tensor scores = scores_of(heads, queries(block), keys(block), block);
      const BlockMatrix weights = operand_over(scores, block);
      launch(device_, scores.rows(), block.keys,
             CausalSoftmax<T>{block, rows_of(scores), rows_of<T>(weights.all), log_totals_.data()});
      multiply_each(heads, weights.by_head(block), values(block), {output_.data() + first_place(block) * size_}, size_,
                    frames_ * size_);
    });
    launch(device_, y.rows(), y.columns(), JoinHeads{plain_layout(1), rows_of(output_), {y.data()}});
  }

  void backward(const Tensor& dy, Sink dx) const {
    const Matrix doutput = empty_operand(all_heads_ * frames_, size_, device_);
    launch(device_, dy.rows(), dy.columns(), SplitHeads<T>{plain_layout(1), dy.data(), rows_of<T>(doutput)});
    const Tensor dheads = Tensor::zeros({3 * all_heads_ * frames_, size_}, device_);
    each_block([&](Index heads, const QueryBlock& block) {
      const Matrices dblock = of_heads(doutput, block.first_head, frames_, block.first_query, block.queries);
      const Tensor scores = scores_of(heads, queries(block), keys(block), block),
                   dweights = scores_of(heads, dblock, values(block), block);
      const BlockMatrix weights = operand_over(scores, block), dscores = operand_over(dweights, block);
      launch(device_, scores.rows(), block.keys,
             CausalSoftmaxBackward<T>{block, rows_of(scores), rows_of(dweights), rows_of(output_), rows_of<T>(doutput),
                                      log_totals_.data(), size_, rows_of<T>(weights.all), rows_of<T>(dscores.all)});
      const auto add_to = [&](Index part, Index first_row, const Matrices& a, const Matrices& b) {
        multiply_each(heads, a, b,
                      {dheads.data() + ((part * all_heads_ + block.first_head) * frames_ + first_row) * size_, true},
                      size_, frames_ * size_);
      };
      add_to(0, block.first_query, dscores.by_head(block), keys(block));
      add_to(1, 0, dscores.by_head(block).transposed(), queries(block));
      add_to(2, 0, weights.by_head(block).transposed(), dblock);
    });
    launch(device_, dy.rows(), 3 * dy.columns(), JoinHeads{plain_layout(3), rows_of(dheads), dx});
  }

 private:
  // A card takes every head at once. The CPU gives each to a thread, with few enough queries that they stay in its
  // cache.
  template <class Work>
  void each_block(const Work& work) const {
    const Index heads = device_.is_cpu() ? 1 : all_heads_, most_queries = device_.is_cpu() ? 96 : 256;
    parallel_items(device_, all_heads_ / heads, [&](Index head) {
      for (Index first = 0; first < frames_; first += most_queries) {
        const Index count = std::min(most_queries, frames_ - first);
        work(heads, QueryBlock{head, first, count, layout_.offset + first + count, frames_,
                               1 / std::sqrt(static_cast<float>(size_))});
      }
    });
  }

  HeadLayout plain_layout(Index parts) const {
    return {layout_.batch, frames_, parts, layout_.heads, size_, frames_, 0};
  }
  Index first_place(const QueryBlock& block) const { return block.first_head * frames_ + block.first_query; }

  Matrices part(Index which, const QueryBlock& block, Index first, Index count) const {
    return of_heads(heads_, which * all_heads_ + block.first_head, layout_.capacity, first, count);
  }
  Matrices queries(const QueryBlock& block) const {
    return part(0, block, layout_.offset + block.first_query, block.queries);
  }
  Matrices keys(const QueryBlock& block) const { return part(1, block, 0, block.keys); }
  Matrices values(const QueryBlock& block) const { return part(2, block, 0, block.keys); }

  Tensor scores_of(Index heads, const Matrices& left, const Matrices& right, const QueryBlock& block) const {
    Tensor scores = Tensor::empty({heads * block.queries, round_up(block.keys, 16)}, device_);
    multiply_each(heads, left, right.transposed(), {scores.data()}, scores.columns(), block.queries * scores.columns());
    return scores;
  }

  // Where a kernel can put what it makes of `scores`: in fp32, over them.
  BlockMatrix operand_over(const Tensor& scores, const QueryBlock& block) const {
    return {std::is_same_v<T, float> ? operand(scores) : empty_operand(scores.rows(), block.keys, device_)};
  }

  Device device_;
  HeadLayout layout_;
  Index all_heads_, frames_, size_;
  Matrix heads_;
  Tensor output_, log_totals_;
};

}  // namespace

Tensor causal_self_attention(const Tensor& x, Index heads, AttentionCache* cache) {
  expect_shapes(x.rank() == 3 && x.columns() % (3 * heads) == 0 &&
                    (cache == nullptr || cache->frames + x.size(1) <= cache->capacity),
                "causal_self_attention", "it takes x [batch, frames, 3 * heads * size], with frames that fit the cache",
                {x});
  AttentionCache alone{x.size(1)};
  Tensor y = Tensor::empty({x.size(0), x.size(1), x.columns() / 3}, x.device());
  with_operand_type(x.device(), [&]<class T>() {
    const SelfAttention<T> attention(x, heads, cache != nullptr ? *cache : alone);
    attention.forward(y);
    if (cache != nullptr || !tracked(x)) return;
    record(y, [attention, dx = Gradient(x)](const Tensor& dy) { attention.backward(dy, dx.sink()); });
  });
  return y;
}

}  // namespace sonant
