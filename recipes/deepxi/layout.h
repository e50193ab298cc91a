#pragma once

#include <string>

#include "deepxi/settings.h"
#include "train/recipe.h"

// Where the folders of a corpus are.
namespace sonant::deepxi {

struct Place {
  fs::path path;
  std::string label, key;
  bool is_expected = false;  // it was named, or it is there
};

// Each is where its setting says, or else under `root`: by Deep Xi's names, or failing those by VoiceBank+DEMAND's.
struct Layout {
  Layout(const Settings& settings, const fs::path& root);

  Place speech, noise, noisy, valid_speech, valid_noise, test_speech, test_noisy, responses;
  bool is_paired;  // training takes `noisy`, and not `noise`
};

// Deep Xi's names for a split's folders.
struct SplitFolders {
  std::string clean, other;
};

inline SplitFolders folders_of(Split split) {
  return split == Split::valid ? SplitFolders{"val_clean_speech", "val_noise"}
                               : SplitFolders{"test_clean_speech", "test_noisy_speech"};
}

}  // namespace sonant::deepxi
