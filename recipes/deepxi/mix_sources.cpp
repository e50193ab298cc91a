#include "deepxi/mix_sources.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <ranges>
#include <string>

#include "audio/audio_file.h"
#include "core/log.h"
#include "core/random.h"
#include "core/wording.h"
#include "data/output_lock.h"
#include "deepxi/layout.h"
#include "deepxi/speakers.h"

namespace sonant::deepxi {
namespace {

using Group = std::vector<Clip>;
using Groups = std::map<std::string, Group>;

Groups group_clips(const std::vector<Clip>& clips, const auto& get_key) {
  Groups groups;
  for (const Clip& clip : clips) groups[get_key(clip)].push_back(clip);
  return groups;
}

std::string get_stem(const Clip& clip) { return fs::path(clip.name).filename(); }

// Returns the first `depth` directories of the clip's name.
std::string get_directory(const Clip& clip, Index depth) {
  return std::ranges::fold_left(fs::path(clip.name).parent_path() | std::views::take(depth), fs::path(),
                                std::divides());
}

// True for p225_001 and 19-198-0003. False for 001, for take_1 beside take_2, and for names that recur in other
// directories.
bool do_names_identify_speakers(const std::vector<Clip>& clips) {
  const auto has_prefix = [](const Clip& clip) { return speaker_of(clip) != get_stem(clip); };
  const auto has_directory_as_prefix = [](const Clip& clip) {
    return std::ranges::contains(fs::path(clip.name).parent_path(), fs::path(speaker_of(clip)));
  };
  if (speakers_of(clips).size() == 1 || std::ranges::none_of(clips, has_prefix)) return false;
  return std::ranges::all_of(clips, has_directory_as_prefix) ||
         group_clips(clips, get_stem).size() == group_clips(clips, std::mem_fn(&Clip::name)).size();
}

// Groups by name or by directory. Directories are split no deeper than is needed to take `share` of them.
Groups group_by_speaker(const std::vector<Clip>& clips, double share) {
  constexpr Index max_depth = 8;
  if (do_names_identify_speakers(clips)) return group_clips(clips, speaker_of);
  const Index min_group_count = std::max<Index>(std::llround(1 / share), 2);
  Groups groups;
  for (Index depth = 1; depth <= max_depth && std::ssize(groups) < min_group_count; ++depth) {
    groups = group_clips(clips, [&](const Clip& clip) { return get_directory(clip, depth); });
  }
  return groups.size() > 1 ? groups : group_clips(clips, speaker_of);
}

// Parts of one recording differ only in the last field of their names, as in Rain-2-82367-A and KITCHEN/ch01. Grouping
// by the first field, the kind of noise, would leave a split with a single kind.
std::string get_noise_source(const Clip& clip) { return clip.name.substr(0, clip.name.find_last_of("_-/")); }

Groups make_group_per_file(const std::vector<Clip>& clips) { return group_clips(clips, std::mem_fn(&Clip::file)); }

std::vector<Clip> get_usable_clips(Folder directory) {
  std::erase_if(directory.clips, [](const Clip& clip) { return !clip.is_usable; });
  if (directory.clips.empty())
    throw DataError(fmt::format("no file of {} can be used; fix them, or add others", directory.label));
  return std::move(directory.clips);
}

// Removes the speakers who also have recordings in the corpus's training directory, when SPEECH is another directory.
void remove_training_speakers(Groups& speakers, const MixRequest& request) {
  const fs::path directory = Layout(Settings(), request.root).speech.path;
  if (!fs::is_directory(directory) || is_within(directory, request.speech)) return;
  const fs::path speech = resolve_path(request.speech);
  std::set<std::string> shared;
  for (const fs::path& file : find_audio_files(resolve_path(directory))) {
    const std::string speaker = speaker_of({.name = file.stem()});
    if (speakers.contains(speaker) && !std::ranges::starts_with(file, speech)) shared.insert(speaker);
  }
  if (shared.empty()) return;
  if (shared.size() == speakers.size()) {
    return log_warning(fmt::format("every speaker of {} is also in {}, so scores will not be those of new speakers",
                                   request.speech.string(), directory.string()));
  }
  Index file_count = 0;
  for (const std::string& speaker : shared) file_count += std::ssize(speakers.extract(speaker).mapped());
  log_warning(fmt::format("skipping {} of {} that {} also has: {}", counted(file_count, "file"),
                          counted(std::ssize(shared), "speaker"), directory.string(), fmt::join(shared, ", ")));
}

std::vector<Clip> choose_groups(const Groups& groups_by_key, const std::string& label, const MixRequest& request,
                                const std::set<Hash>& used) {
  auto groups = groups_by_key | std::views::values | std::ranges::to<std::vector>();
  const Index total_count = std::ranges::distance(groups | std::views::join);
  const double target_count = request.share * static_cast<double>(total_count);
  const double mean_group_size = static_cast<double>(total_count) / static_cast<double>(groups.size());
  Random random = Random(request.seed).fork("sources");
  random.shuffle(groups);
  const auto is_unused = [&](const Group& group) {
    return std::ranges::none_of(group, [&](const Clip& clip) { return used.contains(clip.recording.content); });
  };
  const auto first_used = std::ranges::stable_partition(groups, is_unused).begin();
  // The largest unused group is reserved for training, since one speaker may have most of the recordings.
  if (request.share < 1 && groups.size() > 1 && first_used != groups.begin())
    groups.erase(std::ranges::max_element(groups.begin(), first_used, {}, &Group::size));

  std::vector<Clip> chosen;
  for (const Group& group : groups) {
    chosen.append_range(group);
    if (request.share < 1 && static_cast<double>(chosen.size()) + mean_group_size / 2 > target_count) break;
  }
  if (std::ssize(chosen) == total_count)
    log_warning(fmt::format("every file of {} is chosen, so training will need others", label));
  if (!is_unused(chosen))
    log_warning(fmt::format("the validation and test splits share recordings, since {} has too few", label));
  random.shuffle(chosen);
  return chosen;
}

}  // namespace

std::vector<Clip> choose_speech(Folder directory, const MixRequest& request, const std::set<Hash>& used) {
  const std::string label = directory.label;
  const std::vector<Clip> clips = get_usable_clips(std::move(directory));
  Groups speakers = group_by_speaker(clips, request.share);
  if (do_names_identify_speakers(clips)) remove_training_speakers(speakers, request);
  const bool has_one_speaker = speakers.size() == 1 && speakers.begin()->second.size() == clips.size();
  if (has_one_speaker && request.share < 1) {
    log_warning(
        fmt::format("the names in {} show only one speaker, so training and this split will share it; if there are "
                    "several, name the files as in p226_001, or give each speaker a directory",
                    label));
  }
  return choose_groups(has_one_speaker ? make_group_per_file(clips) : speakers, label, request, used);
}

std::vector<Clip> choose_noise(Folder directory, const MixRequest& request, const std::set<Hash>& used) {
  const std::string label = directory.label;
  const std::vector<Clip> clips = get_usable_clips(std::move(directory));
  const Groups sources = group_clips(clips, get_noise_source);
  return choose_groups(sources.size() == 1 ? make_group_per_file(clips) : sources, label, request, used);
}

}  // namespace sonant::deepxi
