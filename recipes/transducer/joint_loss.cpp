#include "transducer/joint_loss.h"

#include <algorithm>
#include <functional>

#include "ops/elementwise.h"
#include "ops/reduce.h"
#include "transducer/joint_kernels.h"

namespace sonant::transducer {
namespace {

// How many values a tile's hidden layer and logits may have together. The CPU keeps them in its cache. A card needs
// long kernels, and takes about 260 MiB for them. The rehearsal device cuts even a test's lattice in every direction.
Index tile_values(Device device) { return Index{1} << (device.is_cuda() ? 26 : device.is_cpu() ? 19 : 12); }

// A cell with a smaller share of the paths changes no float of a gradient: each frame's shares add up to one or more.
constexpr float negligible_share = 0x1p-32F;

// The memory of a lattice, and the passes over it.
class JointPass {
 public:
  JointPass(const Sequence& encoded, const Tensor& predicted, const Sequence& labels, const JointWeights& joint,
            Id blank)
      : device_(encoded.device()),
        held_{encoded.values, predicted, encoded.lengths, labels.lengths, labels.values},
        symbols_(round_up(joint.weight.rows(), 16)),
        sides_{encoded.values.data(), predicted.data(), encoded.frames(), predicted.size(1), predicted.columns()},
        bias_(Tensor::empty({symbols_}, device_)) {
    const auto per_cell = [&] {
      return held_.emplace_back(Tensor::empty({encoded.batch(), sides_.frames, sides_.places}, device_)).data();
    };
    lattice_ = {encoded.lengths.data<Index>(),
                labels.lengths.data<Index>(),
                labels.values.data<Id>(),
                encoded.batch(),
                sides_.frames,
                sides_.places,
                blank,
                per_cell(),
                per_cell(),
                per_cell()};
    launch(device_, symbols_, PadBias{joint.bias.data(), joint.bias.count(), bias_.data()});
    const Tensor weight = Tensor::zeros({symbols_, sides_.channels}, device_);
    weight.slice(0, joint.weight.rows()).copy_from(joint.weight);
    weights_ = operand(weight);
    onward_weights_ = packed(weights_.transposed());
  }

  // The losses [batch].
  Tensor forward(bool prepares_backward) const {
    for_each_tile(lattice_.batch, [&](Index, const Tile& tile) {
      const Tensor products = products_of(activate(tile));
      launch(device_, tile.cells(), symbols_, ScoreMoves{tile, lattice_, logits_of(products)});
    });
    const Index directions = prepares_backward ? 2 : 1, item_cells = lattice_.frames * lattice_.places;
    const Tensor paths = Tensor::empty({directions, lattice_.batch, item_cells}, device_, ElementType::index);
    auto *from = static_cast<double*>(paths.address()), *into = from + lattice_.batch * item_cells;
    Tensor losses = Tensor::empty({lattice_.batch}, device_);
    launch(device_, directions * lattice_.batch, 16 * item_cells,
           SumPaths{lattice_, into, from, directions, losses.data()});
    if (prepares_backward)
      launch(device_, lattice_.batch * lattice_.frames, 4 * lattice_.places, Flows{lattice_, into, from});
    return losses;
  }

  void backward(const Tensor& dloss, const JointWeights& joint) const {
    const Index weight_values = symbols_ * sides_.channels;
    // Each of the CPU's threads needs sums of its own. Their number does not depend on the threads, so no result does.
    const Index shares = device_.is_cpu() ? std::clamp<Index>((1 << 23) / weight_values, 1, lattice_.batch) : 1;
    const Tensor sums = Tensor::zeros({shares, weight_values + symbols_}, device_);
    const Tensor dencoded = Tensor::zeros(held_[0].shape(), device_);
    const Tensor dpredicted = Tensor::zeros(held_[1].shape(), device_);
    const Sides dsides{dencoded.data(), dpredicted.data(), sides_.frames, sides_.places, sides_.channels};
    const Matrix back_weights = packed(weights_);

    for_each_tile(shares, [&](Index share, const Tile& whole) {
      const Tile tile = device_.is_cpu() ? without_unreached_places(whole) : whole;
      if (tile.cells() == 0) return;
      const Matrix hidden = activate(tile), dlogits = logit_slopes(tile, hidden, dloss);
      const Sink dweight{sums.data() + share * sums.columns(), true};
      multiply(dlogits.transposed(), hidden, dweight);
      sum_columns(dlogits, dweight + weight_values);
      const Tensor dhidden = Tensor::empty({tile.cells(), sides_.channels}, device_);
      multiply(dlogits, back_weights, {dhidden.data()});
      spread(tile, hidden, dhidden, dsides);
    });

    const Tensor total = Tensor::empty({sums.columns()}, device_);
    sum_columns(sums, {total.data()});
    accumulate(Gradient(joint.weight), total.part(0, joint.weight.shape()));
    accumulate(Gradient(joint.bias), total.part(weight_values, joint.bias.shape()));
    accumulate(Gradient(held_[0]), dencoded);
    accumulate(Gradient(held_[1]), dpredicted);
  }

 private:
  // The CPU deals the items out to `shares` workers, and visits their real cells alone. A replayed step cannot know
  // which those are.
  void for_each_tile(Index shares, const std::function<void(Index share, const Tile&)>& visit) const {
    const Index cells = tile_values(device_) / (symbols_ + sides_.channels);
    const auto cover = [&](Index share, const Tile& box) {
      const Index places = divide_up(box.places, divide_up(box.places, std::max<Index>(cells / Tile::chunk, 1)));
      const Index frames =
          device_.is_cpu() ? Tile::chunk : std::max<Index>(cells / places / Tile::chunk, 1) * Tile::chunk;
      const Index items = std::max<Index>(frames / std::max<Index>(box.frames, 1), 1);
      for (Index item = 0; item < box.items; item += items) {
        for (Index frame = 0; frame < box.frames; frame += frames) {
          for (Index place = 0; place < box.places; place += places) {
            visit(share, {{box.first.item + item, frame, place},
                          std::min(items, box.items - item),
                          std::min(frames, box.frames - frame),
                          std::min(places, box.places - place)});
          }
        }
      }
    };
    if (!device_.is_cpu()) return cover(0, {{}, lattice_.batch, lattice_.frames, lattice_.places});
    const auto work = [&](Index share) {
      for (Index item = share; item < lattice_.batch; item += shares)
        cover(share, {{item, 0, 0}, 1, lattice_.frame_counts[item], lattice_.label_counts[item] + 1});
    };
    submit_on_host(cpu, [&] { parallel_items(shares, work); });
  }

  // Once a model has learned to align, its paths keep to a narrow band.
  Tile without_unreached_places(Tile tile) const {
    const auto is_unreached = [&](Index place) {
      for (Index frame = tile.first.frame; frame < tile.first.frame + tile.frames; ++frame) {
        const Index at = lattice_.at({tile.first.item, frame, place});
        if (!(lattice_.by_blank[at] + lattice_.by_label[at] < negligible_share)) return false;
      }
      return true;
    };
    while (tile.places > 0 && is_unreached(tile.first.place + tile.places - 1)) --tile.places;
    for (; tile.places > 0 && is_unreached(tile.first.place); --tile.places) ++tile.first.place;
    return tile;
  }

  Matrix activate(const Tile& tile) const {
    Matrix hidden = empty_operand(tile.cells(), sides_.channels, device_);
    with_operand_type(device_, [&]<class T>() {
      launch(device_, tile.cells(), sides_.channels, Activate<T>{tile, sides_, rows_of<T>(hidden)});
    });
    return hidden;
  }

  Tensor products_of(const Matrix& hidden) const {
    Tensor products = Tensor::empty({hidden.rows, symbols_}, device_);
    multiply(hidden, onward_weights_, {products.data()});
    return products;
  }

  Logits logits_of(const Tensor& products) const { return {products.data(), bias_.data(), symbols_}; }

  Matrix logit_slopes(const Tile& tile, const Matrix& hidden, const Tensor& dloss) const {
    const Tensor products = products_of(hidden);
    Matrix dlogits =
        device_.precision == Precision::fp32 ? operand(products) : empty_operand(tile.cells(), symbols_, device_);
    with_operand_type(device_, [&]<class T>() {
      launch(device_, tile.cells(), symbols_,
             LogitSlopes<T>{tile, lattice_, logits_of(products), dloss.data(), rows_of<T>(dlogits)});
    });
    return dlogits;
  }

  void spread(const Tile& tile, const Matrix& hidden, const Tensor& dhidden, const Sides& dsides) const {
    const Index block = SpreadSlopes<float>::block, tasks = tile.items * divide_up(sides_.channels, block);
    const Tensor chunk_sums = Tensor::empty({tile.items, tile.chunks(), tile.places, sides_.channels}, device_);
    with_operand_type(device_, [&]<class T>() {
      launch(device_, tasks * tile.chunks(), Tile::chunk * tile.places * block,
             SpreadSlopes<T>{tile, sides_, dsides, rows_of<T>(hidden), dhidden.data(), chunk_sums.data()});
    });
    launch(device_, tasks * tile.places, tile.chunks() * block, AddChunkSums{tile, dsides, chunk_sums.data(), block});
  }

  Device device_;
  std::vector<Tensor> held_;  // the two sides first
  Index symbols_;             // with the padding
  Sides sides_;
  Tensor bias_;
  Matrix weights_, onward_weights_;
  Lattice lattice_{};
};

}  // namespace

Tensor joint_loss(const Sequence& encoded, const Tensor& predicted, const Sequence& labels, const JointWeights& joint,
                  Id blank) {
  expect_shapes(
      encoded.values.rank() == 3 && labels.values.rank() == 2 && encoded.batch() > 0 &&
          labels.batch() == encoded.batch() &&
          predicted.shape() == Shape{encoded.batch(), labels.frames() + 1, encoded.values.columns()},
      "joint_loss",
      "it takes encoded [batch, frames, channels], predicted [batch, labels + 1, channels] and labels [batch, "
      "labels]",
      {encoded.values, predicted, labels.values});
  expect_shapes(joint.weight.shape() == Shape{joint.bias.count(), predicted.columns()} && blank >= 0 &&
                    blank < joint.bias.count(),
                "joint_loss",
                "the channels need a weight [symbols, channels] and a bias [symbols], the blank among them",
                {predicted, joint.weight, joint.bias});
  const bool is_tracked = tracked(encoded.values, predicted, joint.weight, joint.bias);
  const JointPass pass(encoded, predicted, labels, joint, blank);
  Tensor total = sum_all(pass.forward(is_tracked));
  if (is_tracked) record(total, [pass, joint](const Tensor& dtotal) { pass.backward(dtotal, joint); });
  return total;
}

}  // namespace sonant::transducer
