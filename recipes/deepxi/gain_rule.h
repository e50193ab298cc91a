#pragma once

namespace sonant::deepxi {

// Deep Xi's gains: the two MMSE estimators; the plain, square-root and constrained Wiener filters; the binary mask.
enum class GainRule { mmse_lsa, mmse_stsa, wiener, root_wiener, constrained_wiener, binary };

}  // namespace sonant::deepxi
