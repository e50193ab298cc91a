#pragma once

#include "deepxi/model.h"

namespace sonant::deepxi {

// An untrained model that is small, yet has several dilations.
struct TinyModel {
  TinyModel(Device device, Target target, bool causal = true)
      : settings{
            .window = 64, .hop = 32, .target = target, .blocks = 3, .width = 16, .bottleneck = 8, .causal = causal} {
    parameters.allocate(device);
    parameters.initialize(1);
    model.place_on(device);
  }

  Settings settings;
  Parameters parameters;
  Model model{parameters, settings};
};

}  // namespace sonant::deepxi
