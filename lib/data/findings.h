#pragma once

#include <string>
#include <vector>

#include "core/types.h"

namespace sonant {

struct Finding {
  std::string file;  // as short as still tells the user which: relative to the corpus's root where it has one
  Index line = 0;    // 0 where there is none
  std::string id;
  std::string problem;   // the same words for every finding of its kind, since they are grouped by it
  std::string found;     // what is particular to this item, or empty
  std::string expected;  // or empty
  std::string fix;
};

// Everything that is wrong with a corpus.
class Findings {
 public:
  // A fault of one item, which would crash or corrupt training. data.on_error=skip leaves the item out.
  void error(Finding finding);
  // An error that leaving items out cannot cure, such as an empty split.
  void fatal(Finding finding);
  // A usual repair, or an item outside the limits.
  void warning(Finding finding);

  const std::vector<Finding>& errors() const { return errors_; }  // with the fatal ones
  const std::vector<Finding>& warnings() const { return warnings_; }
  Index fatal_count() const { return fatal_count_; }
  bool has_fatal() const { return fatal_count_ > 0; }

  // Warnings, then errors, grouped by kind: the first `shown_per_kind` of each, and a count of the rest. Empty if none.
  std::string to_text(Index shown_per_kind = 3) const;

  // The text of {"errors": [{file, line, id, problem, fix}], "warnings": [...]}. `problem` includes found and expected.
  std::string to_json() const;

 private:
  std::vector<Finding> errors_, warnings_;
  Index fatal_count_ = 0;
};

}  // namespace sonant
