#include "audio/resampler.h"

#include <fmt/core.h>
#include <soxr.h>

#include <algorithm>
#include <array>
#include <mutex>

#include "core/error.h"

namespace sonant {

Index resampled_length(Index samples, Index from_rate, Index to_rate) {
  return divide_up(samples * to_rate, from_rate);
}

struct Resampler::State {
  Index from_rate, to_rate;
  std::unique_ptr<soxr, decltype(&soxr_delete)> converter{nullptr, soxr_delete};
  Index taken = 0, given = 0;

  void check(soxr_error_t error) const {
    if (error != nullptr) throw Error(fmt::format("cannot resample {} Hz to {} Hz: {}", from_rate, to_rate, error));
  }

  void feed(std::span<const float> input, std::vector<float>& output) const {
    // soxr copies all that it is given, so short pieces keep its buffers in the processor's cache.
    constexpr std::size_t piece = 8192;
    while (!input.empty()) {
      const std::size_t offered = std::min(piece, input.size()), used = output.size();
      const std::size_t room = resampled_length(static_cast<Index>(offered), from_rate, to_rate) + piece;
      output.resize(used + room);
      std::size_t consumed = 0, produced = 0;
      check(soxr_process(converter.get(), input.data(), offered, &consumed, output.data() + used, room, &produced));
      output.resize(used + produced);
      input = input.subspan(consumed);
    }
  }
};

Resampler::Resampler(Index from_rate, Index to_rate) : state_(new State{from_rate, to_rate}) {
  if (from_rate <= 0 || to_rate <= 0) state_->check("rates must be positive");
  if (from_rate == to_rate) return;
  static std::mutex mutex;  // soxr fills shared tables while it designs a filter
  const std::lock_guard lock(mutex);
  // The shortest blocks that the filter allows, since a live stream waits for each to fill.
  soxr_runtime_spec_t runtime = soxr_runtime_spec(1);
  runtime.log2_min_dft_size = runtime.log2_large_dft_size = 8;
  soxr_error_t error = nullptr;
  state_->converter.reset(
      soxr_create(static_cast<double>(from_rate), static_cast<double>(to_rate), 1, &error, nullptr, nullptr, &runtime));
  state_->check(error);
}

Resampler::Resampler(Resampler&&) noexcept = default;
Resampler::~Resampler() = default;

std::vector<float> Resampler::process(std::span<const float> piece, bool last) {
  State& state = *state_;
  if (!state.converter) return {piece.begin(), piece.end()};
  state.taken += std::ssize(piece);
  const Index owed = resampled_length(state.taken, state.from_rate, state.to_rate) - state.given;
  std::vector<float> output;
  state.feed(piece, output);
  if (last) {
    // soxr's own flush rounds the length to the nearest, which can leave nothing of a very short input.
    static constexpr std::array<float, 256> silence{};
    while (std::ssize(output) < owed) state.feed(silence, output);
    output.resize(owed);
  }
  state.given += std::ssize(output);
  return output;
}

std::vector<float> resample(std::span<const float> samples, Index from_rate, Index to_rate) {
  return Resampler(from_rate, to_rate).process(samples, true);
}

}  // namespace sonant
