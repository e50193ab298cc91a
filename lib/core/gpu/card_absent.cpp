#ifndef SONANT_WITH_CUDA

#include "core/gpu/card.h"

namespace sonant::gpu {
namespace {

constexpr const char* reason =
    "this program was built without CUDA; install the CUDA toolkit and cuDNN and build it again";

}  // namespace

const Card& open_card(int /*number*/) { throw Error(reason); }
const Card& current_card() { throw Error(reason); }
Backend& card_backend() { throw Error(reason); }

std::vector<std::pair<std::string, std::string>> component_report() { return {{"CUDA", reason}}; }

}  // namespace sonant::gpu

#endif
