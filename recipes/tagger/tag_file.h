#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "train/recipe.h"

namespace sonant::tagger {

struct TagRequest {
  fs::path file = "-";                // or standard input
  std::optional<std::string> format;  // conllu, columns or text; by default, what the file looks like
  bool confidence = false;
};

// Passes the file with the model's labels in it to `write_output`, in chunks. All its other bytes stay as they are,
// except that a line of text is written as word/LABEL pairs. Memory does not grow with the size of the file.
void tag_file(const Recipe& recipe, const TagRequest& request,
              const std::function<void(std::string_view)>& write_output);

}  // namespace sonant::tagger
