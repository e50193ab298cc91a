#include "cli/workspace.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <sstream>

#include "io/safetensors.h"

namespace sonant::test {
namespace {

constexpr const char* tiny_config = R"(recipe: deepxi
data:
  root: corpus
  crop_seconds: 0.25
model:
  target: mask
  blocks: 1
  width: 16
  bottleneck: 8
train:
  max_steps: 4
  batch_size: 4
  log_every: 1
)";

template <class T>
std::vector<T> column_of(const std::string& rows, const std::string& key, const std::string& column) {
  std::vector<T> values;
  std::istringstream lines(rows);
  for (std::string line; std::getline(lines, line);) {
    if (const Json row = Json::parse(line); row.contains(key)) values.push_back(row.at(column));
  }
  return values;
}

}  // namespace

Workspace::Workspace() {
  write_bytes(at("tiny.yaml"), tiny_config);
  for (const char* name : {"s1.wav", "s2.wav", "s3.wav"}) add_speech(fs::path("corpus/train_clean_speech") / name);
  for (const char* name : {"n1.wav", "n2.wav"}) add_noise(fs::path("corpus/train_noise") / name);
  add_validation_pair("v_hiss_5dB.wav");
}

Words Workspace::files_in(const fs::path& name) const {
  Words files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(at(name))) {
    const std::string file_name = entry.path().filename();
    const bool is_provenance_record = file_name.starts_with(".sonant-outputs-") || file_name == ".sonant-sources";
    if (!is_provenance_record) files.push_back(entry.path().lexically_relative(at(name)));
  }
  std::ranges::sort(files);
  return files;
}

void Workspace::add_speech(const fs::path& name, Index samples) {
  write_audio(at(name), speech_like(samples, rate, ++seed_), rate);
}

void Workspace::add_noise(const fs::path& name, Index samples) {
  write_audio(at(name), noise_like(samples, ++seed_), rate);
}

void Workspace::add_validation_pair(const std::string& name) {
  add_speech("corpus/val_clean_speech/" + name);
  add_noise("corpus/val_noise/" + name);
}

void Workspace::add_test_pair(const std::string& clean_name, const std::string& noisy_name, Index samples) {
  const std::vector<float> clean = speech_like(samples, rate, ++seed_);
  std::vector<float> noisy = noise_like(samples, seed_);
  for (Index i = 0; i < samples; ++i) noisy[i] += clean[i];
  write_audio(at("corpus/test_clean_speech") / clean_name, clean, rate);
  write_audio(at("corpus/test_noisy_speech") / noisy_name, noisy, rate);
}

Outcome Workspace::run(const Words& arguments, const Conditions& conditions) const {
  return Program(arguments, folder.path(), conditions).finish();
}

Outcome Workspace::train(const Words& settings, const std::string& out) const {
  return run(Words{"train", "tiny.yaml", "--out", out} + settings);
}

Json Workspace::json_of(const Words& arguments) const {
  const Outcome outcome = run(arguments + Words{"--json"});
  EXPECT_TRUE(outcome.is(0));
  return Json::parse(outcome.output);
}

std::string Workspace::checkpoint(Index step, const std::string& run) {
  return fmt::format("{}/checkpoints/step-{:08}.safetensors", run, step);
}

Tensors Workspace::tensors_of(const fs::path& name) const {
  const SafetensorsFile file(at(name));
  Tensors tensors;
  for (const auto& [key, tensor] : file.tensors()) {
    if (tensor.type == "F32") tensors[key] = tensor.floats();
  }
  return tensors;
}

std::vector<double> Workspace::logged(const std::string& key, const std::string& run) const {
  return column_of<double>(text_of(run + "/metrics.jsonl"), key, key);
}

std::vector<Index> Workspace::logged_steps(const std::string& key, const std::string& run) const {
  return column_of<Index>(text_of(run + "/metrics.jsonl"), key, "step");
}

}  // namespace sonant::test
