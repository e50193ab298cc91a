#include "deepxi/layout.h"

namespace sonant::deepxi {

Layout::Layout(const Settings& settings, const fs::path& root) {
  const auto is_there = [&](const std::string& name) { return !root.empty() && fs::exists(root / name); };
  const auto place = [&](const fs::path& setting, const std::string& key, const std::string& usual_name) {
    if (!setting.empty()) return Place{setting, (setting / "").parent_path(), key, true};
    return Place{root.empty() ? "" : root / usual_name, usual_name, key, is_there(usual_name)};
  };
  const auto has = [&](const SplitFolders& folders) { return is_there(folders.clean) || is_there(folders.other); };
  const SplitFolders bank_train{"clean_trainset_28spk_wav", "noisy_trainset_28spk_wav"};
  const SplitFolders bank_test{"clean_testset_wav", "noisy_testset_wav"};
  SplitFolders train{"train_clean_speech", "train_noisy_speech"}, test = folders_of(Split::test);
  const bool trains_on_bank = !has(train) && (has(bank_train) || has(bank_test));
  if (trains_on_bank) train = bank_train;
  if (!has(test) && has(bank_test)) test = bank_test;
  speech = place(settings.speech, "data.speech", train.clean);
  noise = place(settings.noise, "data.noise", "train_noise");
  noisy = place(settings.noisy, "data.noisy", train.other);
  valid_speech = place(settings.valid_speech, "data.valid_speech", folders_of(Split::valid).clean);
  valid_noise = place(settings.valid_noise, "data.valid_noise", folders_of(Split::valid).other);
  test_speech = place(settings.test_speech, "data.test_speech", test.clean);
  test_noisy = place(settings.test_noisy, "data.test_noisy", test.other);
  if (!settings.augment.impulse_responses.empty())
    responses = place(settings.augment.impulse_responses, "augment.impulse_responses", "");
  is_paired = !settings.noisy.empty() || (!noise.is_expected && (noisy.is_expected || trains_on_bank));
}

}  // namespace sonant::deepxi
