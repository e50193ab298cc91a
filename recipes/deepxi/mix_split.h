#pragma once

#include <vector>

#include "train/recipe.h"

namespace sonant::deepxi {

struct MixRequest {
  fs::path speech, noise, root;
  std::vector<double> snrs;
  Split split = Split::valid;
  double share = 0.1;  // of the files of each folder
  Index sample_rate = 16'000, seed = 1;
  bool force = false;
};

// Writes a split's two folders and the record of its sources under `root`: some of the speech files, each at every SNR.
// It writes all or nothing. Without `force`, it replaces only the split that the same request wrote.
void mix_split(const MixRequest& request);

}  // namespace sonant::deepxi
