#pragma once

#include <string>
#include <utility>
#include <vector>

#include "core/backend.h"

// What code that g++ compiles may know of the card.
namespace sonant::gpu {

#ifdef SONANT_WITH_CUDA
inline constexpr bool is_built = true;
#else
inline constexpr bool is_built = false;
#endif

struct Card {
  int number = 0;
  std::string name;
  Index memory_bytes = 0;
  bool has_bf16 = false;
};

// Checks the driver, the card and NVIDIA's libraries. An Error says which is missing, and how to get it.
const Card& open_card(int number);

// These need an open card.
const Card& current_card();
Backend& card_backend();

// For `doctor`: each piece that the GPU path needs, with its version or what is wrong with it.
std::vector<std::pair<std::string, std::string>> component_report();

}  // namespace sonant::gpu
