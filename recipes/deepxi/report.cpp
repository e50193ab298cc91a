#include "deepxi/report.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "audio/audio_file.h"
#include "audio/spectral_stream.h"
#include "io/plot.h"
#include "io/table_cells.h"

namespace sonant::deepxi {
namespace {

constexpr const char* score_columns = "stoi,estoi,si_sdr,seg_snr,noisy_stoi,noisy_estoi,noisy_si_sdr,noisy_seg_snr\n";

std::string condition_cells(const ItemScores& item) {
  return format_csv_text(item.noise_name) + "," + (item.snr ? fmt::format("{}", *item.snr) : "");
}

// Empty where nothing could be scored.
std::string score_cells(const Scores& scores) {
  std::string cells;
  for (const Metrics* metrics : {&scores.metrics, &scores.baseline}) {
    for (const auto& metric : *metrics) cells += fmt::format(",{:.6f}", metric.second);
    if (metrics->empty()) cells += ",,,,";
  }
  return cells + "\n";
}

fs::path with_its_folder(fs::path file) {
  make_folders(file.parent_path());
  return file;
}

}  // namespace

std::string draw_spectrograms(const Settings& settings, const NamedSignals& signals) {
  constexpr float range = 70;  // dB
  const InvertibleStft transform(settings.window, settings.hop, cpu);
  const auto rate = static_cast<double>(settings.sample_rate);
  std::vector<std::vector<float>> levels(signals.size());
  std::vector<HeatMap> maps;
  for (const auto& [title, whole] : signals) {
    const std::span<const float> samples =
        whole.first(std::min(std::ssize(whole), shown_seconds * settings.sample_rate));
    std::vector<float>& decibels = levels[maps.size()] =
        magnitude(AnalysisStream(transform).push(samples, true)).values();
    for (float& value : decibels) value = 20 * std::log10(value + 1e-6F);
    const float top = maps.empty() ? std::ceil(std::ranges::max(decibels)) : maps[0].high;
    maps.push_back({title + " (dB)", "seconds", "kHz", decibels, settings.bins(),
                    static_cast<double>(samples.size()) / rate, rate / 2000, top - range, top});
  }
  return plot_heat_maps(maps);
}

void write_item(const fs::path& folder, const std::string& item, const Settings& settings,
                const NamedSignals& signals) {
  // A mixture can pass full scale. One factor for all keeps them comparable.
  float peak = 1;
  for (const auto& signal : signals) {
    for (const float sample : signal.second) peak = std::max(peak, std::abs(sample));
  }
  for (const auto& [name, samples] : signals) {
    std::vector<float> scaled(samples.begin(), samples.end());
    for (float& sample : scaled) sample /= peak;
    write_file(with_its_folder(folder / name / (item + ".wav")), encode_wav(scaled, settings.sample_rate), false);
  }
  write_file(with_its_folder(folder / "spectrograms" / (item + ".png")), draw_spectrograms(settings, signals), false);
}

void write_tables(const fs::path& folder, const std::vector<std::string>& items, const std::vector<GainScores>& gains) {
  std::string files = std::string("file,gain,noise,snr_db,") + score_columns;
  std::string conditions = std::string("gain,noise,snr_db,items,") + score_columns;
  for (const auto& [gain, scores] : gains) {
    std::map<std::pair<std::string, std::optional<double>>, std::vector<ItemScores>> groups;
    for (std::size_t item = 0; item < items.size(); ++item) {
      files += fmt::format("{},{},{}{}", format_csv_text(items[item] + ".wav"), gain, condition_cells(scores[item]),
                           score_cells(mean_of("", {scores[item]})));
      groups[{scores[item].noise_name, scores[item].snr}].push_back(scores[item]);
    }
    for (const auto& [condition, group] : groups) {
      const Scores mean = mean_of("", group);
      conditions += fmt::format("{},{},{}{}", gain, condition_cells(group[0]), mean.items, score_cells(mean));
    }
  }
  write_file(folder / "files.csv", files);
  write_file(folder / "conditions.csv", conditions);
}

}  // namespace sonant::deepxi
