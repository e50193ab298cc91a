#include "data/audio_cache.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <thread>
#include <unordered_map>

#include "audio/audio_file.h"
#include "audio/resampler.h"
#include "core/lanes.h"
#include "core/threads.h"
#include "core/vectors.h"
#include "data/cache_folder.h"
#include "data/load_progress.h"

namespace sonant {
namespace {

// Raise it when the layout of a cache file changes, or what decoding and resampling give.
constexpr int format_version = 2;

struct Request {
  const AudioStretch* stretch = nullptr;
  std::string key;
  std::optional<FileStamp> stamp;
  std::optional<Recording> answer;
};

fs::path subfolder_for(const FeatureDefinition& definition, bool is_legacy) {
  const std::string text = fmt::format("{} {} {} {} {}", format_version, is_legacy, definition.sample_rate,
                                       definition.compute ? "features" : "waveform", definition.key);
  return fmt::format("{:016x}", hash_bytes(text));
}

// The requests for each file, channel and archive entry, without repeats of a key.
std::vector<std::vector<Request*>> group_by_file(const std::vector<Request*>& requests,
                                                 std::unordered_map<std::string_view, const Request*>& first_of) {
  std::unordered_map<std::string, std::size_t> file_indices;
  std::vector<std::vector<Request*>> files;
  first_of.reserve(requests.size());
  file_indices.reserve(requests.size());
  for (Request* request : requests) {
    if (!first_of.emplace(request->key, request).second) continue;
    const AudioStretch& stretch = *request->stretch;
    const auto [entry, is_new] =
        file_indices.try_emplace(fmt::format("{} {} {}", stretch.channel.value_or(-1),
                                             stretch.archive_offset.value_or(-1), file_of_key(request->key)),
                                 files.size());
    if (is_new) files.emplace_back();
    files[entry->second].push_back(request);
  }
  return files;
}

// File times advance in ticks, so a file that was written just now can be written again and keep its stamp.
void wait_for_stamps_to_settle(const std::vector<Request*>& requests) {
  constexpr std::chrono::milliseconds tick(12);
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  const auto is_fresh = [&](const Request* request) {
    return request->stamp && std::chrono::nanoseconds(request->stamp->changed) > now - tick;
  };
  if (std::ranges::any_of(requests, is_fresh)) std::this_thread::sleep_for(tick);
}

Recording describe(MonoAudio& audio, Index sample_rate) {
  Recording recording{.source_rate = audio.sample_rate, .source_channels = audio.source_channels};
  vectorized([&] {
    float* samples = audio.samples.data();
    const Index count = std::ssize(audio.samples);
    // A float file's -0 must hash as an integer file's 0.
    Lanes{}.each(count, [=](Index sample) { samples[sample] += 0.0F; });
    // One running maximum would not vectorise.
    constexpr Index width = 64;
    float peaks[width] = {};
    for (Index first = 0; first < count; first += width) {
      Lanes{}.each(std::min(width, count - first), [&](Index lane) {
        const float magnitude = std::abs(samples[first + lane]), peak = peaks[lane];
        peaks[lane] = magnitude > peak ? magnitude : peak;
      });
    }
    recording.peak = std::ranges::max(peaks);
  });
  recording.content = hash_bytes(bytes_of(std::span(audio.samples)), audio.sample_rate);
  recording.samples = resampled_length(std::ssize(audio.samples), audio.sample_rate, sample_rate);
  return recording;
}

}  // namespace

struct AudioCache::State {
  FeatureDefinition definition;
  CacheUse use;
  CacheFolder folder;
  bool is_legacy;
  Index decoded = 0, reused = 0;

  // Answers what the cache knows, and returns the rest.
  std::vector<Request*> look_up(std::vector<Request>& requests) const {
    std::vector<Request*> unknown;
    for (Request& request : requests) {
      request.answer = request.stamp ? folder.find(request.key, *request.stamp) : std::nullopt;
      if (!request.answer) unknown.push_back(&request);
    }
    return unknown;
  }

  // Returns their count.
  Index make_features(const Recording& recording, MonoAudio audio) {
    if (use == CacheUse::read_only && !definition.compute) return recording.samples;
    if (const std::optional<Index> count = folder.feature_count(recording.content)) return *count;
    std::vector<float> features = std::move(audio.samples);
    if (audio.sample_rate != definition.sample_rate) {
      features = resample(features, audio.sample_rate, definition.sample_rate);
    }
    if (definition.compute) features = definition.compute(features);
    if (use == CacheUse::fill) folder.add_features(recording.content, features);
    return std::ssize(features);
  }

  void answer(Request& request, MonoAudio audio) {
    Recording& recording = request.answer.emplace(describe(audio, definition.sample_rate));
    recording.feature_count = make_features(recording, std::move(audio));
    if (request.stamp) folder.remember(request.key, {*request.stamp, recording});
  }

  void refuse(Request& request, const AudioError& error) {
    request.answer = {error.problem, error.detail, error.fix};
    if (request.stamp && !error.from_system) folder.remember(request.key, {*request.stamp, *request.answer});
  }

  void decode(const std::vector<Request*>& of_one_file) {
    const AudioStretch& stretch = *of_one_file[0]->stretch;
    MonoAudio audio;
    try {
      audio = definition.read ? definition.read(file_of_key(of_one_file[0]->key)) : stretch.read_recording(is_legacy);
    } catch (const AudioError& error) {
      for (Request* request : of_one_file) refuse(*request, error);
      return;
    }
    if (of_one_file.size() == 1 && stretch.is_whole()) return answer(*of_one_file[0], std::move(audio));
    parallel_items(std::ssize(of_one_file), [&](Index item) {
      Request& request = *of_one_file[item];
      try {
        answer(request, request.stretch->cut_from(audio));
      } catch (const AudioError& error) {
        refuse(request, error);
      }
    });
  }

  // Returns the number of files.
  Index decode_all(const std::vector<Request*>& unknown) {
    std::unordered_map<std::string_view, const Request*> first_of;
    const std::vector<std::vector<Request*>> files = group_by_file(unknown, first_of);
    wait_for_stamps_to_settle(unknown);
    LoadProgress progress(std::ssize(files));
    parallel_items(std::ssize(files), [&](Index file) {
      decode(files[file]);
      progress.count_file();
    });
    for (Request* request : unknown) request->answer = first_of.at(request->key)->answer;
    return std::ssize(files);
  }

  Index fill(std::vector<Request>& requests, int tries_left = 3) try {
    folder.begin_writing();
    // The writer that was waited for may have done some of the work, or cleared some away.
    const Index count = decode_all(look_up(requests));
    std::unordered_set<std::string_view> in_use(requests.size());
    for (const Request& request : requests) {
      if (request.stamp) in_use.insert(request.key);
    }
    folder.finish_writing(in_use);
    folder.stop_writing();
    return count;
  } catch (const CacheWasRemoved&) {
    folder.stop_writing();
    if (tries_left == 0) throw;
    return fill(requests, tries_left - 1);
  } catch (...) {
    folder.stop_writing();
    throw;
  }
};

fs::path default_cache_folder() {
  const char* cache_home = std::getenv("XDG_CACHE_HOME");
  if (cache_home != nullptr && *cache_home == '/') return fs::path(cache_home) / "sonant";
  const char* home = std::getenv("HOME");
  if (home != nullptr && *home != '\0') return fs::path(home) / ".cache" / "sonant";
  throw UsageError("there is no default cache folder, since HOME and XDG_CACHE_HOME are not set; set data.cache");
}

AudioCache::AudioCache(const fs::path& folder, FeatureDefinition definition, CacheUse use, bool is_legacy) {
  fs::path subfolder = folder / subfolder_for(definition, is_legacy);
  state_.reset(new State{std::move(definition), use, CacheFolder(std::move(subfolder), use), is_legacy});
}

AudioCache::~AudioCache() = default;

std::vector<Recording> AudioCache::load(const std::vector<fs::path>& paths) {
  std::vector<AudioStretch> stretches;
  stretches.reserve(paths.size());
  for (const fs::path& path : paths) stretches.push_back({path});
  return load_stretches(stretches);
}

std::vector<Recording> AudioCache::load_stretches(const std::vector<AudioStretch>& stretches) {
  State& state = *state_;
  std::vector<Request> requests(stretches.size());
  const fs::path working_folder = fs::current_path();
  parallel_items(std::ssize(stretches), [&](Index item) {
    const AudioStretch& stretch = stretches[item];
    requests[item] = {&stretch, index_key(stretch, working_folder), stamp_of(stretch.path)};
  });

  state.folder.refresh();
  const std::vector<Request*> unknown = state.look_up(requests);
  const bool may_write = state.use == CacheUse::fill && !unknown.empty();
  const Index decoded = may_write ? state.fill(requests) : state.decode_all(unknown);
  state.decoded += decoded;
  state.reused += std::ssize(stretches) - decoded;

  std::vector<Recording> recordings;
  recordings.reserve(requests.size());
  for (Request& request : requests) {
    Recording& recording = recordings.emplace_back(std::move(*request.answer));
    if (state.use == CacheUse::fill && recording.problem.empty()) {
      recording.features = state.folder.features(recording.content);
    }
  }
  return recordings;
}

bool AudioCache::is_legacy() const { return state_->is_legacy; }
Index AudioCache::decoded() const { return state_->decoded; }
Index AudioCache::reused() const { return state_->reused; }

}  // namespace sonant
