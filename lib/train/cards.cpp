#include "train/cards.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/wording.h"

namespace sonant {

std::string choose_own_card(Cluster& cluster, const std::string& request, const std::vector<std::string>& visible) {
  std::string choice = request, card;
  for (Index number = 0; number < std::ssize(visible); ++number) {
    // A launcher may show each process just its own card.
    const bool is_its_turn =
        (request == "auto" || request == "cuda") && number == cluster.local_rank % std::ssize(visible);
    const std::string name = fmt::format("cuda:{}", number);
    if (!is_its_turn && request != name) continue;
    choice = name;
    card = visible[number];
  }
  const std::vector<std::string> cards = cluster.gather(card);
  const Index owner = std::ranges::find(cards, card) - cards.begin();
  if (card.empty() || owner == cluster.rank) return choice;
  if (choice == request) {
    throw UsageError(fmt::format("--device {} is also the card of process {}; --device cuda gives each process its own",
                                 request, owner));
  }
  throw UsageError(fmt::format(
      "this machine has {} processes, but they see {}; start one process for each card, or use --device cpu",
      cluster.local_size, counted(std::ssize(visible), "card")));
}

#ifndef SONANT_WITH_CUDA
namespace gpu {

constexpr const char* reason = "not used, because this program was built without CUDA";

std::vector<std::string> visible_cards() { return {}; }
std::unique_ptr<Reducer> make_nccl_reducer(Cluster& /*cluster*/) { throw Error(reason); }
std::string nccl_version() { return reason; }

}  // namespace gpu
#endif

}  // namespace sonant
