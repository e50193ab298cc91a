#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "deepxi/score_table.h"
#include "deepxi/settings.h"

// What `evaluate --out` writes.
namespace sonant::deepxi {

using NamedSignals = std::vector<std::pair<std::string, std::span<const float>>>;

constexpr Index shown_seconds = 10;

// A PNG of each signal's beginning, one above another, on the first one's scale.
std::string draw_spectrograms(const Settings& settings, const NamedSignals& signals);

// Writes <folder>/<signal>/<item>.wav for each signal, and <folder>/spectrograms/<item>.png.
void write_item(const fs::path& folder, const std::string& item, const Settings& settings, const NamedSignals& signals);

struct GainScores {
  std::string gain;
  std::vector<ItemScores> items;
};

// Writes files.csv and conditions.csv.
void write_tables(const fs::path& folder, const std::vector<std::string>& items, const std::vector<GainScores>& gains);

}  // namespace sonant::deepxi
