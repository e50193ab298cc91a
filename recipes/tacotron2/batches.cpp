#include "tacotron2/batches.h"

#include <algorithm>
#include <numeric>

namespace sonant::tacotron2 {

Text collate_text(std::span<const Sentence> sentences, Index tokens) {
  const Tensor symbols = Tensor::zeros({std::ssize(sentences), tokens}, cpu, ElementType::id),
               speakers = empty_like(symbols);
  std::vector<Index> lengths;
  for (const Sentence& sentence : sentences) lengths.push_back(std::ssize(sentence.tokens));
  const Tensor checked_lengths = make_lengths(lengths, tokens, cpu);
  for (Index row = 0; row < std::ssize(sentences); ++row) {
    std::ranges::copy(sentences[row].tokens, symbols.data<Id>() + row * tokens);
    std::fill_n(speakers.data<Id>() + row * tokens, tokens, sentences[row].speaker);
  }
  return {{symbols, checked_lengths}, speakers};
}

Padding Padding::of(std::span<const Item* const> items, Index reduction) {
  Padding padding;
  for (const Item* item : items) {
    padding = {std::max(padding.tokens, std::ssize(item->utterance.tokens)),
               std::max(padding.steps, divide_up(item->frames, reduction))};
  }
  return padding;
}

Batch collate(std::span<const Item* const> items, Padding padding, Index reduction,
              const ColumnStatistics& statistics) {
  const Index size = std::ssize(items), bands = std::ssize(statistics.mean), frames = padding.steps * reduction;
  std::vector<Sentence> sentences;
  std::vector<Index> frame_counts, step_counts;
  Batch batch{.padded_frames = size * frames};
  for (const Item* item : items) {
    sentences.push_back({item->utterance.tokens, item->speaker});
    batch.real_frames += frame_counts.emplace_back(item->frames);
    step_counts.push_back(divide_up(item->frames, reduction));
    batch.ids.push_back(item->utterance.id);
  }
  const Text text = collate_text(sentences, padding.tokens);
  const Tensor mel = Tensor::zeros({size, frames, bands}, cpu),
               previous = Tensor::zeros({size, padding.steps, bands}, cpu);
  const Tensor stop = Tensor::zeros({size, padding.steps, 1}, cpu);
  batch.tensors = {text.symbols.values,
                   text.symbols.lengths,
                   text.speakers,
                   mel,
                   make_lengths(frame_counts, frames, cpu),
                   previous,
                   make_lengths(step_counts, padding.steps, cpu),
                   stop};

  for (Index row = 0; row < size; ++row) {
    float* target = mel.data() + row * frames * bands;
    statistics.standardize(items[row]->mel.first(frame_counts[row] * bands), target);
    for (Index step = 1; step < step_counts[row]; ++step) {
      std::copy_n(target + (step * reduction - 1) * bands, bands,
                  previous.data() + (row * padding.steps + step) * bands);
    }
    stop.data()[row * padding.steps + step_counts[row] - 1] = 1;
  }
  const auto cells = static_cast<double>(batch.real_frames * bands),
             steps = std::accumulate(step_counts.begin(), step_counts.end(), 0.0);
  batch.counts = {cells, cells, steps, steps};
  return batch;
}

}  // namespace sonant::tacotron2
