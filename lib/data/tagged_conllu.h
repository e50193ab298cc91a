#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "data/tagged_columns.h"

namespace sonant {

constexpr Index conllu_standard_column_count = 10, conllu_upos_column = 4;

// The columns of a CoNLL-U file: the ten standard ones, or those that CoNLL-U Plus declares in `# global.columns`.
class ConlluLayout {
 public:
  // The standard columns if `lines` declare none.
  explicit ConlluLayout(std::span<const TextLine> lines = {});

  // In `requested`, the numbers 1 to 10 refer to the standard columns wherever they are, and higher numbers to the
  // file's other columns in order. The result has positions in the file.
  ColumnSelection select_columns(TokenColumns requested) const;

  // Each returns a position from 1, or 0 if the file lacks the column.
  Index find_column(std::string_view name) const;
  Index resolve_column(Index number) const;

  const std::vector<std::string>& names() const { return names_; }
  bool is_plus() const { return is_plus_; }

 private:
  std::vector<std::string> names_;
  bool is_plus_ = false;
};

bool is_conllu_id(std::string_view id);

// Whether the first line that is neither a comment nor a header has an id and ten columns.
bool looks_like_conllu(std::span<const TextLine> lines);

}  // namespace sonant
