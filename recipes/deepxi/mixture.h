#pragma once

#include "deepxi/mixer.h"

// From a batch's ingredients to its signals, on the device.
namespace sonant::deepxi {

struct Mixture {
  Sequence clean, noisy;  // [batch, samples]
};

// In a room, the clean signal keeps the early reflections, and the later ones count as noise.
Mixture mixture_of(const MixtureTensors& batch);

// Each signal [batch, samples] convolved with its response [batch, taps], and cut to its own size.
Sequence reverberate(const Sequence& signals, const Sequence& responses);

}  // namespace sonant::deepxi
