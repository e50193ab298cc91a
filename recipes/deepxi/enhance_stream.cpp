#include "deepxi/enhance_stream.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <csignal>
#include <cstring>

#include "audio/pcm_input.h"
#include "core/log.h"
#include "deepxi/enhancer.h"
#include "deepxi/recipe.h"
#include "ops/fixed_weights.h"

namespace sonant::deepxi {
namespace {

// A backlog is taken this many hops at a time, which is how a stream that was held up catches up.
constexpr Index most_hops = 32;

// The longest that a sample waits for later ones. The resamplers work in blocks of their own choosing, so it is found
// by sending silence through everything but the network.
double latency_seconds(const Model& model, Index sample_rate, Index hop) {
  const auto pass = [](const Tensor& noisy, bool /*last*/) {
    return noisy ? Frames{noisy, magnitude(noisy)} : Frames();
  };
  Enhancer enhancer(model.transform(), model.settings().sample_rate, pass, sample_rate);
  const std::vector<float> silence(hop);
  Index waiting = 0, longest = 0;
  for (Index taken = 0; taken < 4 * sample_rate; taken += hop) {
    longest = std::max(longest, waiting += hop);
    waiting -= std::ssize(enhancer.process(silence, false));
  }
  return static_cast<double>(longest) / static_cast<double>(sample_rate);
}

// Whether anyone is still reading.
bool send(std::span<const float> samples) {
  if (!std::ranges::all_of(samples, [](float sample) { return std::isfinite(sample); }))
    throw Error("the model's output is not finite; use an earlier checkpoint");
  const std::string bytes = encode_pcm16(samples);
  for (std::string_view left = bytes; !left.empty();) {
    const ssize_t count = write(STDOUT_FILENO, left.data(), left.size());
    if (count < 0 && errno == EPIPE) return false;
    if (count < 0) throw Error(fmt::format("cannot write to standard output: {}", std::strerror(errno)));
    left.remove_prefix(count);
  }
  return true;
}

}  // namespace

void enhance_stream(const Recipe& recipe, Index sample_rate, const GainChoice& choice) {
  const Model& model = recipe_as<DeepXi>(recipe, "deepxi").model();
  if (!model.settings().causal) {
    throw UsageError(
        "this model cannot stream: it is not causal, so each frame's gain needs audio that has not arrived yet; "
        "enhance files with it, or train one with model.causal=true");
  }
  if (sample_rate < lowest_sample_rate || sample_rate > highest_sample_rate) {
    throw UsageError(fmt::format("--stream needs --rate HZ, the input's sample rate, from {} to {}", lowest_sample_rate,
                                 highest_sample_rate));
  }
  std::signal(SIGPIPE, SIG_IGN);
  const FixedWeights fixed;
  Enhancer enhancer(model, sample_rate, gain_for(model, choice));
  const Index hop = divide_up(model.settings().hop * sample_rate, model.settings().sample_rate);
  log_info(fmt::format("streaming mono 16-bit PCM at {} Hz, with a latency of {:.0f} ms", sample_rate,
                       1000 * latency_seconds(model, sample_rate, hop)));

  PcmInput input(STDIN_FILENO, sample_rate);
  for (bool is_last = false; !is_last;) {
    const std::vector<float> samples = input.read_samples(most_hops * hop);
    is_last = samples.empty();
    if (!send(enhancer.process(samples, is_last))) return;
  }
  if (input.has_partial_sample()) log_warning("the input ended in half a sample, which is left out");
}

}  // namespace sonant::deepxi
