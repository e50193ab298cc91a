#include "deepxi/folders.h"

#include <fmt/core.h>

#include <set>

#include "audio/audio_file.h"
#include "core/wording.h"
#include "deepxi/names.h"

namespace sonant::deepxi {
namespace {

std::string stem_of(const Clip& clip) { return fs::path(clip.name).filename(); }

std::string snr_form(const Clip& clip) {
  return fmt::format("<speech>_<noise>_<SNR>dB, such as {0}_5dB{1} or {0}_-2.5dB{1}", stem_of(clip),
                     fs::path(clip.file).extension().string());
}

void report_lonely(const Clip& clip, const Folder& other, const std::string& expected, Findings& findings) {
  findings.error({.file = clip.file,
                  .id = "",
                  .problem = "the file has no twin",
                  .expected = fmt::format("{} in {}/", expected, other.label),
                  .fix = "add or rename its twin, or remove it"});
}

// Whether both can be used together. Recordings of different rates may round to lengths two samples apart; the
// longer is cut.
bool match_lengths(Pair& pair, Findings& findings) {
  Recording &clean = pair.clean.recording, &other = pair.other.recording;
  if (!clean.problem.empty() || !other.problem.empty()) return false;
  if (std::abs(clean.samples - other.samples) > (clean.source_rate == other.source_rate ? 0 : 2)) {
    findings.error({.file = pair.other.file,
                    .problem = "the pair differs in length",
                    .found = counted(other.samples, "sample"),
                    .expected = fmt::format("{}, as in {}", counted(clean.samples, "sample"), pair.clean.file),
                    .fix = "cut both to one length, or make the pair again"});
    return false;
  }
  clean.samples = other.samples = std::min(clean.samples, other.samples);
  for (Recording* recording : {&clean, &other}) {
    if (!recording->features.empty()) recording->features = recording->features.first(clean.samples);
  }
  return pair.clean.is_usable && pair.other.is_usable;
}

}  // namespace

Folder read_folder(const fs::path& path, const std::string& label, const std::string& key, AudioCache& cache,
                   const AudioLimits& limits, Findings& findings) {
  Folder folder{label};
  const std::vector<fs::path> files =
      fs::is_directory(path) ? find_corpus_files(path, cache.is_legacy()) : std::vector<fs::path>();
  if (files.empty()) {
    findings.fatal({.file = label + "/",
                    .problem = fs::is_directory(path) ? "the folder holds no audio" : "the folder is missing",
                    .expected = fmt::format("WAV, FLAC, Ogg, Opus or MP3 files in {}", path.string()),
                    .fix = fmt::format("put them there, or name their folder with {}", key)});
  }
  const std::vector<Recording> recordings = cache.load(files);
  for (std::size_t place = 0; place < files.size(); ++place) {
    const fs::path below = files[place].lexically_relative(path);
    Clip& clip = folder.clips.emplace_back(
        Clip{fs::path(below).replace_extension(), label + "/" + below.string(), recordings[place]});
    clip.is_usable = check_recording(clip.recording, {.file = clip.file}, limits, findings);
  }
  return folder;
}

std::map<std::string, const Clip*> by_name(const Folder& folder, Findings& findings) {
  std::map<std::string, const Clip*> clips;
  for (const Clip& clip : folder.clips) {
    if (const auto [first, is_new] = clips.emplace(clip.name, &clip); !is_new) {
      findings.error({.file = clip.file,
                      .problem = "two files have one name, so their twin is ambiguous",
                      .found = first->second->file,
                      .fix = "remove or rename one of them"});
    }
  }
  return clips;
}

std::vector<Pair> pair_with_noise(const Folder& speech, const Folder& noise, Findings& findings) {
  const auto speech_clips = by_name(speech, findings), noise_clips = by_name(noise, findings);
  const auto expect_snr = [&](const Clip& clip, const Folder& other) {
    if (snr_in(clip.name)) return;
    findings.error(
        {.file = clip.file,
         .problem = "the name carries no SNR",
         .expected = snr_form(clip),
         .fix = fmt::format("rename it and its twin in {}/, or make the split with `sonant mix`", other.label)});
  };
  std::vector<Pair> pairs;
  for (const auto& [name, clip] : noise_clips) {
    expect_snr(*clip, speech);
    const auto twin = speech_clips.find(name);
    if (twin == speech_clips.end()) {
      report_lonely(*clip, speech, "a file named " + name, findings);
      continue;
    }
    Pair pair{*twin->second, *clip, snr_in(name), noise_in(name, name)};
    if (match_lengths(pair, findings) && pair.snr) pairs.push_back(std::move(pair));
  }
  for (const auto& [name, clip] : speech_clips) {
    if (noise_clips.contains(name)) continue;
    expect_snr(*clip, noise);
    report_lonely(*clip, noise, "a file named " + name, findings);
  }
  return pairs;
}

std::vector<Pair> pair_with_noisy(const Folder& speech, const Folder& noisy, Findings& findings) {
  const auto speech_clips = by_name(speech, findings);
  std::set<std::string> referred_to;
  std::vector<Pair> pairs;
  for (const auto& [name, clip] : by_name(noisy, findings)) {
    const auto reference = find_reference(speech_clips, name);
    if (reference == speech_clips.end()) {
      report_lonely(*clip, speech, "a file with the same name, or with the part of it before _<noise>_<SNR>dB,",
                    findings);
      continue;
    }
    referred_to.insert(reference->first);
    Pair pair{*reference->second, *clip, snr_in(name), noise_in(name, reference->first)};
    const bool is_well_named = pair.snr || name == reference->first;
    if (!is_well_named) {
      findings.error(
          {.file = clip->file,
           .problem = "the name carries no SNR",
           .expected = snr_form(*clip),
           .fix = fmt::format(
               "add the SNR, give it exactly the name of its twin in {}/, or make the split with `sonant mix`",
               speech.label)});
    }
    if (match_lengths(pair, findings) && is_well_named) pairs.push_back(std::move(pair));
  }
  for (const auto& [name, clip] : speech_clips) {
    if (!referred_to.contains(name))
      report_lonely(*clip, noisy, fmt::format("a file named {0} or {0}_<noise>_<SNR>dB", name), findings);
  }
  return pairs;
}

}  // namespace sonant::deepxi
