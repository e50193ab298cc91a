#pragma once

#include <memory>
#include <string>
#include <vector>

#include "io/line_window.h"
#include "tagger/recipe.h"

namespace sonant::tagger {

// Tags the successive windows of an input in one format. `lines` are the decoded lines of `window`.
class WindowTagger {
 public:
  struct Result {
    std::string output;
    Index first_kept_line_number = 0;  // The next window must start at this line.
  };

  virtual ~WindowTagger() = default;

  // Throws the errors that `tag` would throw, without running the model.
  virtual void check(const LineWindow& window, std::vector<TextLine> lines) const = 0;
  virtual Result tag(const LineWindow& window, std::vector<TextLine> lines) = 0;
};

// For CoNLL-U and column files. `first_lines` are the lines of the first window, which determine the layout.
std::unique_ptr<WindowTagger> make_token_tagger(const Tagger& tagger, std::vector<TextLine> first_lines,
                                                const std::string& name, bool is_conllu, bool wants_confidences);

// For a sentence on each line, which is written as word/LABEL pairs.
std::unique_ptr<WindowTagger> make_text_tagger(const Model& model, bool wants_confidences);

// For Mandarin sentences, which are written with break marks.
std::unique_ptr<WindowTagger> make_break_tagger(const Model& model);

}  // namespace sonant::tagger
