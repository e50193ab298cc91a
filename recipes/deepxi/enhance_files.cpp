#include "deepxi/enhance_files.h"

#include <algorithm>
#include <deque>
#include <functional>
#include <ranges>
#include <set>
#include <utility>

#include "audio/wav_metadata.h"
#include "data/file_conversion.h"
#include "deepxi/enhancer.h"
#include "deepxi/recipe.h"
#include "io/npy.h"
#include "ops/fixed_weights.h"

namespace sonant::deepxi {
namespace {

using Channels = std::vector<std::vector<float>>;

// Empties equally long channels into one array, `width` values of each in turn.
std::vector<float> take_interleaved(Channels& channels, Index width) {
  const Index count = std::ssize(channels), size = std::ssize(channels[0]);
  if (count == 1) return std::exchange(channels[0], {});
  std::vector<float> result(count * size);
  for (Index channel = 0; channel < count; ++channel) {
    for (Index first = 0; first < size; first += width)
      std::copy_n(&channels[channel][first], width, &result[first * count + channel * width]);
    channels[channel].clear();
  }
  return result;
}

std::string get_array_extension(const std::string& name) { return "." + name + ".npy"; }

// One of `array_names`, on its way to a file.
struct ArrayOutput {
  ArrayOutput(const std::string& array, fs::path audio, Index channels, Index bins)
      : name(array),
        file(audio.replace_extension(get_array_extension(array)), channels == 1 ? Shape{bins} : Shape{channels, bins}),
        pending(channels) {}

  void add(Index channel, const Frames& snr, const Tensor& gains) {
    const std::vector<float> values = (name == "xi"     ? snr.values
                                       : name == "mask" ? gains
                                                        : noise_power(snr.noisy, snr.values))
                                          .values();
    pending[channel].insert(pending[channel].end(), values.begin(), values.end());
  }

  std::string name;
  NpyWriter file;
  Channels pending;
};

void enhance_file(const Model& model, const Gain& gain, const std::set<std::string>& names,
                  const FileConversion& conversion, const ProgressCallback& report_progress) {
  const auto& [input, output] = conversion;
  const FixedWeights fixed;
  AudioReader reader(input);
  const AudioFormat format = reader.format();
  const Index bins = model.settings().bins();
  WavWriter writer(output, format, read_broadcast_metadata(input));
  std::deque<ArrayOutput> arrays;
  for (const std::string& name : names) arrays.emplace_back(name, output, format.channels, bins);
  std::deque<Enhancer> enhancers;
  for (Index channel = 0; channel < format.channels; ++channel) {
    enhancers.emplace_back(model, format.sample_rate, gain, [&arrays, channel](const Frames& snr, const Tensor& gains) {
      for (ArrayOutput& array : arrays) array.add(channel, snr, gains);
    });
  }

  const Index frames = piece_size(model, format.sample_rate);
  const auto sample_rate = static_cast<double>(format.sample_rate);
  const double total_seconds = static_cast<double>(reader.estimated_frame_count()) / sample_rate;
  double done_seconds = 0;
  Channels enhanced(format.channels);
  for (std::vector<float> piece = reader.read(frames), next; !piece.empty(); piece = std::move(next)) {
    next = reader.read(frames);
    std::vector<float> samples(piece.size() / format.channels);
    for (Index channel = 0; channel < format.channels; ++channel) {
      for (std::size_t i = 0; i < samples.size(); ++i) samples[i] = piece[i * format.channels + channel];
      enhanced[channel] = enhancers[channel].process(samples, next.empty());
    }
    writer.write(take_interleaved(enhanced, 1));
    for (ArrayOutput& array : arrays) array.file.write(take_interleaved(array.pending, bins));
    done_seconds += static_cast<double>(samples.size()) / sample_rate;
    if (!next.empty()) report_progress(done_seconds, total_seconds);
  }
  writer.commit();
  for (ArrayOutput& array : arrays) array.file.commit();
}

}  // namespace

void enhance_files(const Recipe& recipe, const std::vector<fs::path>& inputs, const fs::path& output_directory,
                   const GainChoice& choice, const std::vector<std::string>& arrays, bool force) {
  const Model& model = recipe_as<DeepXi>(recipe, "deepxi").model();
  const Gain gain = gain_for(model, choice);
  const std::set<std::string> names(arrays.begin(), arrays.end());
  const ConversionJob job{"enhance", plan_conversions(inputs, output_directory), output_directory,
                          names | std::views::transform(get_array_extension) | std::ranges::to<std::vector>(), force};
  run_conversions(job, model.device(), std::bind_front(enhance_file, std::cref(model), std::cref(gain), names));
}

}  // namespace sonant::deepxi
