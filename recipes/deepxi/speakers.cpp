#include "deepxi/speakers.h"

#include <algorithm>

#include "core/random.h"

namespace sonant::deepxi {

std::string speaker_of(const Clip& clip) {
  const std::string stem = fs::path(clip.name).filename();
  return stem.substr(0, stem.find_first_of("_-"));
}

std::set<std::string> speakers_of(const std::vector<Clip>& clips) {
  std::set<std::string> speakers;
  for (const Clip& clip : clips) speakers.insert(speaker_of(clip));
  return speakers;
}

std::vector<Clip> take_speakers(std::vector<Clip>& clips, Index count, Index seed) {
  const auto draw_of = [&](const std::string& speaker) { return Random(seed).fork("speakers").fork(speaker).bits(); };
  std::set<std::uint64_t> draws;
  for (const std::string& speaker : speakers_of(clips)) draws.insert(draw_of(speaker));
  if (std::ssize(draws) <= count) return {};
  const std::uint64_t first_kept = *std::next(draws.begin(), count);
  const auto is_taken = [&](const Clip& clip) { return draw_of(speaker_of(clip)) < first_kept; };
  std::vector<Clip> taken;
  std::ranges::copy_if(clips, std::back_inserter(taken), is_taken);
  std::erase_if(clips, is_taken);
  return taken;
}

}  // namespace sonant::deepxi
