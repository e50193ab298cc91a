#include "hifigan/vocoding.h"

#include <fmt/format.h>
#include <strings.h>

#include <ranges>

#include "audio/resampler.h"
#include "core/log.h"
#include "core/wording.h"
#include "data/file_conversion.h"
#include "hifigan/mel_file.h"
#include "hifigan/recipe.h"

namespace sonant::hifigan {
namespace {

constexpr Index piece_frames = 1024, piece_samples = 1 << 16;

bool is_array(const fs::path& path) { return strcasecmp(path.extension().c_str(), ".npy") == 0; }

// `align` writes durations beside its mels.
bool is_mel_or_audio(const fs::path& path) {
  return is_array(path) ? !path.stem().string().ends_with("-durations") : has_audio_extension(path);
}

void vocode_mel(const Vocoder& vocoder, const fs::path& input, WavWriter& writer,
                const ProgressCallback& report_progress) {
  const MelFile mel(input, vocoder.definition);
  VocoderStream stream(vocoder);
  for (Index first = 0; first < mel.frames(); first += piece_frames) {
    const Index count = std::min(piece_frames, mel.frames() - first);
    writer.write(stream.push(mel.read(first, count), first + count == mel.frames()));
    report_progress(vocoder.definition.seconds_of(first + count), vocoder.definition.seconds_of(mel.frames()));
  }
}

// It gives as many samples as the recording has at the model's rate.
void resynthesize(const Vocoder& vocoder, const MelExtractor& extractor, const fs::path& input, WavWriter& writer,
                  const ProgressCallback& report_progress) {
  AudioReader reader(input);
  Resampler resampler(reader.format().sample_rate, vocoder.definition.sample_rate);
  MelStream mels(extractor);
  VocoderStream stream(vocoder);
  const double total_seconds =
      static_cast<double>(reader.estimated_frame_count()) / static_cast<double>(reader.format().sample_rate);
  Index taken = 0, written = 0;
  for (bool last = false; !last;) {
    const std::vector<float> read = reader.read_mean(piece_samples);
    last = read.empty();
    std::vector<float> piece = resampler.process(read, last);
    taken += std::ssize(piece);
    if (last) piece.resize(piece.size() + vocoder.definition.samples_to_cover(taken) - taken);
    std::vector<float> samples = stream.push(mels.push(piece, last), last);
    samples.resize(std::min(std::ssize(samples), taken - written));
    writer.write(samples);
    written += std::ssize(samples);
    if (!last)
      report_progress(static_cast<double>(written) / static_cast<double>(vocoder.definition.sample_rate),
                      total_seconds);
  }
}

void check_mels(const std::vector<FileConversion>& conversions, const MelDefinition& definition) {
  constexpr std::size_t max_listed_files = 5;
  Index undefined_count = 0;
  std::vector<std::string> range_problems;
  for (const fs::path& input :
       conversions | std::views::transform(&FileConversion::input) | std::views::filter(is_array)) {
    const MelFile mel(input, definition);
    if (mel.has_definition()) continue;
    ++undefined_count;
    if (!mel.get_range_problem().empty()) range_problems.push_back(input.string() + ": " + mel.get_range_problem());
  }
  if (undefined_count == 0) return;
  log_warning(fmt::format("{} came with no features.yaml, and will sound right only if made with {}",
                          counted(undefined_count, "mel"), definition.text()));
  if (range_problems.empty()) return;
  log_warning(fmt::format("the value range of {} suggests another scale than the vocoder's; {}\n  {}",
                          counted(std::ssize(range_problems), "mel"), describe_expected_scale(definition),
                          fmt::join(range_problems | std::views::take(max_listed_files), "\n  ")));
}

}  // namespace

void vocode_files(const Recipe& recipe, const std::vector<fs::path>& inputs, const fs::path& output_directory,
                  bool force) {
  const Vocoder vocoder = recipe_as<HifiGan>(recipe, "hifigan").vocoder();
  const ConversionJob job{
      "vocode", plan_conversions(inputs, output_directory, is_mel_or_audio), output_directory, {}, force};
  check_mels(job.conversions, vocoder.definition);
  const MelExtractor extractor(vocoder.definition);
  run_conversions(job, vocoder.device, [&](const FileConversion& conversion, const ProgressCallback& report_progress) {
    WavWriter writer(conversion.output, {vocoder.definition.sample_rate});
    if (is_array(conversion.input)) {
      vocode_mel(vocoder, conversion.input, writer, report_progress);
    } else {
      resynthesize(vocoder, extractor, conversion.input, writer, report_progress);
    }
    writer.commit();
  });
}

MelToSound vocoder_for(const Recipe& recipe, const MelDefinition& given) {
  const Vocoder vocoder = recipe_as<HifiGan>(recipe, "hifigan").vocoder();
  if (given != vocoder.definition) throw UsageError(misfit_text("the voice", given, vocoder.definition));
  return std::bind_front(&Vocoder::waveform_of, vocoder);
}

}  // namespace sonant::hifigan
