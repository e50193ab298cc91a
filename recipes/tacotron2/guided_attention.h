#pragma once

#include "ops/sequence.h"

namespace sonant::tacotron2 {

// The sum over real steps of the attention that lies off the diagonal, each weight counted by
// 1 - exp(-(step / steps - token / tokens)^2 / (2 width^2)) (Tachibana, Uenoyama and Aihara, 2018).
Tensor guided_attention_loss(const Sequence& alignment, const Tensor& token_counts, float width);

}  // namespace sonant::tacotron2
