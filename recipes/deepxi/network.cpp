#include "deepxi/network.h"

#include "deepxi/mhanet.h"
#include "deepxi/reslstm.h"
#include "deepxi/resnet.h"

namespace sonant::deepxi {

std::unique_ptr<Network> make_network(const Scope& scope, const Settings& settings) {
  if (settings.network == NetworkKind::mhanet) return std::make_unique<MhaNet>(scope, settings);
  if (settings.network == NetworkKind::reslstm) return std::make_unique<ResLstm>(scope, settings);
  return std::make_unique<ResNet>(scope, settings);
}

}  // namespace sonant::deepxi
