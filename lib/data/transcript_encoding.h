#pragma once

#include "data/findings.h"
#include "data/transcribed_corpus.h"
#include "text/frontend.h"

namespace sonant {

// The text rules for a model that is trained on `corpus`. A warning reports where they differ from those of `language`.
TextRules select_text_rules(const TranscribedCorpus& corpus, const Language& language, Findings& findings);

// Fills the tokens of every utterance. The frontend learns the pinyin of all splits and, if its table is open, their
// symbols and text rules. An utterance whose text is faulty becomes a finding and is removed; a symbol outside a closed
// table is one finding, with its count and first line. A dump is left as it is.
void encode_transcripts(TranscribedCorpus& corpus, TextFrontend& frontend, Findings& findings);

}  // namespace sonant
