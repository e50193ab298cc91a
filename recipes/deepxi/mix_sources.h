#pragma once

#include <set>
#include <vector>

#include "deepxi/folders.h"
#include "deepxi/mix_split.h"

// Chooses the recordings for `mix`, in groups, so that training shares no speaker and no noise with the split.
namespace sonant::deepxi {

// Each returns about `request.share` of the usable clips of `directory`, in a seeded order. `used` has the contents
// that the other split was made from, which are avoided as long as something is left for training.
std::vector<Clip> choose_speech(Folder directory, const MixRequest& request, const std::set<Hash>& used);
std::vector<Clip> choose_noise(Folder directory, const MixRequest& request, const std::set<Hash>& used);

}  // namespace sonant::deepxi
