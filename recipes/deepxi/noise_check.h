#pragma once

#include <vector>

#include "deepxi/folders.h"
#include "deepxi/layout.h"

namespace sonant::deepxi {

// Warns if the noise directory holds noisy versions of the training speech, which belong in `data.noisy`. It decodes a
// few noise files that are named after a speech file, and tests whether they contain that speech.
void check_noise_excludes_speech(const Layout& layout, const std::vector<Clip>& speech, const std::vector<Clip>& noise,
                                 Findings& findings);

}  // namespace sonant::deepxi
