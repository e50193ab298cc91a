#pragma once

#include <string>
#include <vector>

#include "tacotron2/synthesis.h"
#include "text/frontend.h"

namespace sonant::tacotron2 {

struct EncodedSentence {
  std::string text;  // After normalisation.
  std::vector<Id> tokens;
};

// Reads, normalises and encodes the request's entire text, so that an error late in a book costs no synthesis time.
// Reports what was skipped, and prints the reading if the request asks for it.
std::vector<EncodedSentence> prepare_sentences(const SynthesisRequest& request, const TextFrontend& frontend);

}  // namespace sonant::tacotron2
