#include "transducer/search.h"

#include <algorithm>

#include "ops/elementwise.h"
#include "ops/embedding.h"
#include "ops/gather_tree.h"

namespace sonant::transducer {
namespace {

Sequence column_of(const std::vector<Id>& ids, Device device) {
  return whole_sequence(Tensor::from(ids, {std::ssize(ids), 1}, device));
}

// The rows of `table` that a column names.
Tensor take_rows(const Tensor& table, const Sequence& column) {
  return embed(column, table).values.reshaped({column.batch(), table.columns()});
}

Tensor stack_rows(const Tensor& above, const Tensor& below) {
  Tensor both = Tensor::empty({above.rows() + below.rows(), above.columns()}, above.device());
  both.slice(0, above.rows()).copy_from(above);
  both.slice(above.rows(), both.rows()).copy_from(below);
  return both;
}

// The device has a row for each unfinished hypothesis of each item, and scores them all at once.
class BatchSearch {
 public:
  BatchSearch(const Network& network, const Sequence& encoded, const std::vector<Index>& most_symbols,
              const SearchSettings& settings)
      : network_(network),
        device_(encoded.device()),
        frames_(encoded.frames()),
        encoded_(encoded.values.reshaped({encoded.values.rows(), encoded.values.columns()})) {
    Id rows = 0;
    for (const Index frames : encoded.lengths.values<Index>()) {
      items_.push_back({Beam(settings, frames, most_symbols.at(items_.size())), {rows}});
      if (frames > 0) ++rows;
    }
    if (rows > 0) predicted_ = network.predictor.advance(column_of(std::vector<Id>(rows, blank), device_), state_);
  }

  std::vector<std::vector<Transcript>> run() {
    while (predicted_) step();
    return trace_back();
  }

 private:
  struct Item {
    Beam beam;
    std::vector<Id> rows;                         // of each hypothesis, unless it is finished
    std::vector<std::vector<Id>> moves, parents;  // of each step
  };

  std::vector<float> score() const {
    std::vector<Id> frames;
    for (Index first = 0; const Item& item : items_) {
      for (const Hypothesis& hypothesis : item.beam.hypotheses())
        if (!item.beam.is_finished(hypothesis)) frames.push_back(static_cast<Id>(first + hypothesis.frame));
      first += frames_;
    }
    return network_.joint(tanh(add(take_rows(encoded_, column_of(frames, device_)), predicted_))).values();
  }

  void step() {
    const std::vector<float> logits = score();
    const float* unread = logits.data();
    // A hypothesis that took the blank keeps its parent's row. The others get new ones, which follow the old.
    std::vector<Id> sources, emitters, symbols;
    for (Item& item : items_) {
      if (item.beam.is_finished()) continue;
      unread = item.beam.step(unread, network_.symbols());
      std::vector<Id> rows, &moves = item.moves.emplace_back(), &parents = item.parents.emplace_back();
      for (const Hypothesis& hypothesis : item.beam.hypotheses()) {
        moves.push_back(hypothesis.move);
        parents.push_back(hypothesis.parent);
        rows.push_back(static_cast<Id>(sources.size()));
        if (item.beam.is_finished(hypothesis)) continue;
        const Id row = item.rows[hypothesis.parent];
        sources.push_back(hypothesis.move == blank ? row : static_cast<Id>(predicted_.rows() + std::ssize(emitters)));
        if (hypothesis.move == blank) continue;
        emitters.push_back(row);
        symbols.push_back(hypothesis.move);
      }
      item.rows = std::move(rows);
    }
    if (!emitters.empty()) add_rows(column_of(emitters, device_), column_of(symbols, device_));
    keep_rows(sources);
  }

  void add_rows(const Sequence& emitters, const Sequence& symbols) {
    PredictorState moved;
    for (const Tensor& part : state_) moved.push_back(take_rows(part, emitters));
    predicted_ = stack_rows(predicted_, network_.predictor.advance(symbols, moved));
    for (std::size_t part = 0; part < state_.size(); ++part) state_[part] = stack_rows(state_[part], moved[part]);
  }

  void keep_rows(const std::vector<Id>& rows) {
    if (rows.empty()) {
      predicted_ = {};
      return;
    }
    const Sequence column = column_of(rows, device_);
    predicted_ = take_rows(predicted_, column);
    for (Tensor& part : state_) part = take_rows(part, column);
  }

  std::vector<std::vector<Transcript>> trace_back() const {
    const Index batch = std::ssize(items_);
    std::vector<Index> lengths;
    Index width = 1;
    for (const Item& item : items_) {
      lengths.push_back(std::ssize(item.moves));
      for (const std::vector<Id>& moves : item.moves) width = std::max(width, std::ssize(moves));
    }
    const Index steps = std::ranges::max(lengths);
    const auto table_of = [&](std::vector<std::vector<Id>> Item::* history) {
      std::vector<Id> table(batch * steps * width);
      for (Index item = 0; item < batch; ++item) {
        for (Index step = 0; step < lengths[item]; ++step)
          std::ranges::copy((items_[item].*history)[step], table.begin() + (item * steps + step) * width);
      }
      return Tensor::from(table, {batch, steps, width}, device_);
    };
    const std::vector<Id> paths =
        gather_tree(table_of(&Item::moves), table_of(&Item::parents), Tensor::from(lengths, device_), end_of_path)
            .values<Id>();

    std::vector<std::vector<Transcript>> results(batch);
    for (Index item = 0; item < batch; ++item) {
      for (Index beam = 0; const Hypothesis& hypothesis : items_[item].beam.hypotheses()) {
        Transcript transcript{{}, hypothesis.log_probability, hypothesis.is_capped};
        for (Index step = 0; step < steps; ++step) {
          const Id move = paths[(item * steps + step) * width + beam];
          if (move != blank && move != end_of_path) transcript.symbols.push_back(move);
        }
        results[item].push_back(std::move(transcript));
        ++beam;
      }
    }
    return results;
  }

  const Network& network_;
  Device device_;
  Index frames_;
  Tensor encoded_;  // [batch * frames, joint]
  std::vector<Item> items_;
  Tensor predicted_;  // [rows, joint]; absent once every hypothesis is finished
  PredictorState state_;
};

}  // namespace

std::vector<std::vector<Transcript>> search(const Network& network, const Sequence& encoded,
                                            const std::vector<Index>& most_symbols, const SearchSettings& settings) {
  return BatchSearch(network, encoded, most_symbols, settings).run();
}

}  // namespace sonant::transducer
