#pragma once

#include <string>
#include <string_view>

#include "core/types.h"
#include "io/files.h"

namespace sonant {

// Appends to a new event file in `folder`. Each event is in the file when its call returns.
class TensorBoardWriter {
 public:
  // TensorBoard drops what earlier files in the folder hold from `first_step` on, so a resumed run shows one curve.
  TensorBoardWriter(const fs::path& folder, Index first_step);

  void add_scalar(const std::string& tag, Index step, double value);
  void add_image(const std::string& tag, Index step, std::string_view png);
  void add_audio(const std::string& tag, Index step, std::string_view wav, Index sample_rate);

 private:
  fs::path path_;
};

}  // namespace sonant
