#include "audio/mel_plot.h"

#include <algorithm>

#include "io/plot.h"

namespace sonant {

std::string plot_mels(const MelDefinition& definition,
                      const std::vector<std::pair<std::string, std::span<const float>>>& mels) {
  const auto [low, high] = std::ranges::minmax(mels.front().second);
  std::vector<HeatMap> maps;
  maps.reserve(mels.size());
  for (const auto& [title, mel] : mels) {
    const double seconds = definition.seconds_of(std::ssize(mel) / definition.n_mels);
    maps.push_back({title, "seconds", "mel band", mel, definition.n_mels, seconds,
                    static_cast<double>(definition.n_mels), low, high});
  }
  return plot_heat_maps(maps);
}

}  // namespace sonant
