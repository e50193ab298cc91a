#include "train/run_records.h"

#include <nlohmann/json.hpp>

#include <climits>
#include <cmath>
#include <sstream>

namespace sonant {
namespace {

// An item's name may fill a file's name by itself. Its end says what the sample is.
std::string file_name(const std::string& name) {
  if (name.size() <= NAME_MAX) return name;
  std::size_t start = name.size() - NAME_MAX;
  while ((name[start] & 0xc0) == 0x80) ++start;
  return name.substr(start);
}

}  // namespace

using Json = nlohmann::ordered_json;

RunRecords::RunRecords(const RunFolder& run, const fs::path& earlier_metrics, Index steps_done, std::string measure)
    : run_(run),
      measure_(std::move(measure)),
      tensorboard_(run.tensorboard(), steps_done + 1),
      curves_{{"loss", {{"training"}}}, {"valid_loss", {{"validation"}}}, {"valid_" + measure_, {{"validation"}}}} {
  std::string kept;
  std::istringstream lines(fs::exists(earlier_metrics) ? read_file(earlier_metrics) : "");
  for (std::string line; std::getline(lines, line);) {
    const Json row = Json::parse(line, nullptr, false);  // a crash can cut the last one short
    if (!row.contains("step") || !row["step"].is_number_integer() || row["step"] > steps_done || steps_done == 0)
      continue;
    kept += line + '\n';
    for (const auto& item : row.items()) {
      if (item.value().is_number()) remember(item.key(), row["step"], item.value());
    }
  }
  write_file(run.metrics(), kept);
}

void RunRecords::remember(const std::string& key, Index step, double value) {
  constexpr std::size_t most_points = 4096;
  const auto found = curves_.find(key);
  if (found == curves_.end()) return;
  ThinnedCurve& curve = found->second;
  if (curve.offered++ % curve.stride != 0) return;
  curve.x.push_back(static_cast<double>(step));
  curve.y.push_back(value);
  if (curve.x.size() < most_points) return;
  for (std::vector<double>* values : {&curve.x, &curve.y}) {
    for (std::size_t point = 0; point < most_points / 2; ++point) (*values)[point] = (*values)[2 * point];
    values->resize(most_points / 2);
  }
  curve.stride *= 2;
}

void RunRecords::add_row(Index step, const Metrics& metrics, const std::string& key_prefix,
                         const std::string& tag_prefix) {
  Json row{{"step", step}};
  for (const auto& [name, value] : metrics) {
    if (!std::isfinite(value)) continue;
    row[key_prefix + name] = value;
    tensorboard_.add_scalar(tag_prefix + name, step, value);
    remember(key_prefix + name, step, value);
  }
  append_to_file(run_.metrics(), row.dump() + '\n');
}

void RunRecords::add_training(Index step, const Metrics& metrics) { add_row(step, metrics, "", "train/"); }

void RunRecords::add_validation(Index step, const Validation& validation) {
  add_row(step, validation.metrics, "valid_", "valid/");
  make_folders(run_.samples(step));
  for (const auto& [name, sound] : validation.sounds) {
    const std::string wav = encode_wav(sound.samples, sound.sample_rate);
    write_file(run_.samples(step) / file_name(name + ".wav"), wav, false);
    tensorboard_.add_audio("sounds/" + name, step, wav, sound.sample_rate);
  }
  for (const auto& [name, png] : validation.pictures) {
    write_file(run_.samples(step) / file_name(name + ".png"), png, false);
    tensorboard_.add_image("pictures/" + name, step, png);
  }
  draw_curves();
}

void RunRecords::draw_curves() const {
  std::vector<CurvePanel> panels{{"loss", "step", {curves_.at("loss")}}};
  if (const Curve& valid = curves_.at("valid_loss"); !valid.x.empty()) panels[0].curves.push_back(valid);
  if (const Curve& score = curves_.at("valid_" + measure_); !score.x.empty())
    panels.push_back({measure_, "step", {score}});
  write_file(run_.plots() / "loss.png", plot_curves(panels), false);
}

}  // namespace sonant
