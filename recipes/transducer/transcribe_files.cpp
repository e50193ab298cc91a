#include "transducer/transcribe_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <map>

#include "core/log.h"
#include "core/stopwatch.h"
#include "core/threads.h"
#include "core/wording.h"
#include "data/input_files.h"
#include "text/unicode.h"
#include "transducer/pieces.h"
#include "transducer/recipe.h"
#include "transducer/scoring.h"

namespace sonant::transducer {
namespace {

// A round reads this much, recognises it and lets it go, so that memory depends on neither the files nor their length.
constexpr Index most_files_in_round = 1024;
Index frames_in_round(Device device) { return device.is_cpu() ? std::max(thread_count(), 4) * 15'000 : 1'000'000; }

std::vector<std::string> names_of(const std::vector<fs::path>& files) {
  std::map<fs::path, Index> uses;
  for (const fs::path& file : files) ++uses[file.stem()];
  if (uses.size() < files.size()) log_warning("some files have the same stem, so their lines start with their paths");
  std::vector<std::string> names;
  for (const fs::path& file : files) names.push_back(uses[file.stem()] == 1 ? file.stem() : file);
  return names;
}

// One file on its way from audio to text.
struct Job {
  std::size_t place = 0;
  std::unique_ptr<PieceReader> reader;       // while it is open
  std::vector<std::vector<float>> features;  // of this round's pieces
  std::u32string text;
  Index samples = 0;
  bool is_read = false, is_capped = false;
  std::string fault;
};

class Transcriber {
 public:
  Transcriber(const Transducer& recipe, const std::vector<fs::path>& files)
      : model_(recipe.model()), alphabet_(recipe.alphabet()), extractor_(model_.settings()), files_(files) {}

  // Returns the jobs that this round has finished, as far as they are next in order; the last round leaves none.
  std::vector<Job> take_round() {
    while (std::ssize(jobs_) < most_files_in_round && started_ < files_.size()) jobs_.push_back({started_++});
    std::atomic<Index> frames_left = frames_in_round(model_.device());
    parallel_items(std::ssize(jobs_), [&](Index job) { read(jobs_[job], frames_left); });
    recognize();
    std::vector<Job> finished;
    for (; !jobs_.empty() && jobs_.front().is_read; jobs_.pop_front()) finished.push_back(std::move(jobs_.front()));
    return finished;
  }

  bool is_finished() const { return jobs_.empty() && started_ == files_.size(); }

 private:
  void read(Job& job, std::atomic<Index>& frames_left) const {
    const Settings& settings = model_.settings();
    try {
      while (!job.is_read && frames_left > 0) {
        if (!job.reader)
          job.reader =
              std::make_unique<PieceReader>(files_[job.place], settings.mel.sample_rate, settings.piece_seconds);
        const std::vector<float> piece = job.reader->next();
        job.is_read = piece.empty();
        job.samples += std::ssize(piece);
        if (std::ranges::all_of(piece, [](float sample) { return std::abs(sample) < silence_peak; })) continue;
        std::vector<float> features = extractor_(piece);
        frames_left -= std::ssize(features) / settings.mel.n_mels;
        if (!extractor_.are_steady(features)) job.features.push_back(std::move(features));
      }
    } catch (const AudioError& fault) {
      job = {.place = job.place, .is_read = true, .fault = fault.what()};
    }
    if (job.is_read) job.reader.reset();
  }

  void recognize() {
    std::vector<Features> pieces;
    for (const Job& job : jobs_) pieces.insert(pieces.end(), job.features.begin(), job.features.end());
    const std::vector<Transcript> transcripts = model_.recognize(pieces);
    auto transcript = transcripts.begin();
    for (Job& job : jobs_) {
      for (const auto end = transcript + std::ssize(job.features); transcript != end; ++transcript) {
        append_words(job.text, alphabet_.decode(transcript->symbols));
        job.is_capped = job.is_capped || transcript->is_capped;
      }
      job.features.clear();
    }
  }

  const Model& model_;
  const Alphabet& alphabet_;
  FeatureExtractor extractor_;
  const std::vector<fs::path>& files_;
  std::size_t started_ = 0;
  std::deque<Job> jobs_;
};

}  // namespace

void transcribe_files(const Recipe& recipe, const std::vector<fs::path>& inputs,
                      const std::function<void(const std::string&, const std::string&)>& write) {
  const auto& transducer = recipe_as<Transducer>(recipe, "transducer");
  const std::vector<fs::path> files = expand_audio_inputs(inputs);
  const std::vector<std::string> names = names_of(files);
  const Stopwatch stopwatch;
  std::vector<std::string> capped;
  Index written = 0, samples = 0;
  for (Transcriber transcriber(transducer, files); !transcriber.is_finished();) {
    show_status(fmt::format("transcribed {} of {}", written, files.size()));
    const std::vector<Job> finished = transcriber.take_round();
    show_status("");
    for (const Job& job : finished) {
      if (!job.fault.empty()) {
        log_error(job.fault);
        continue;
      }
      write(names[job.place], to_utf8(job.text));
      ++written;
      samples += job.samples;
      if (job.is_capped) capped.push_back(names[job.place]);
    }
  }
  if (!capped.empty()) log_warning(capped_warning(std::ssize(capped), "file", capped[0]));
  const double seconds =
      static_cast<double>(samples) / static_cast<double>(transducer.model().settings().mel.sample_rate);
  log_info(fmt::format("transcribed {}, {} of audio, in {}", counted(written, "file"), duration_text(seconds),
                       duration_text(stopwatch.seconds())));
  if (written < std::ssize(files))
    throw DataError(fmt::format("{} could not be read", counted(std::ssize(files) - written, "file")));
}

}  // namespace sonant::transducer
