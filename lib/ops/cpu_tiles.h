#pragma once

#include "ops/product_kernels.h"
#include "ops/team.h"

// The register-tiled kernel of every CPU matmul, and the packing of its right operand.
namespace sonant {

// The last panel of `b` must be readable at its full width.
struct TileProduct {
  const float* a;
  Index a_row_stride, a_depth_stride;
  const float* b;
  Index b_depth_stride, b_panel_stride;
  Index rows, columns, depth;
  Sink c;
  Index c_stride;
  UpcomingPair upcoming;

  // For a convolution: where each row of `a` starts, in place of a stride; and several stretches of `depth` from it.
  const Index* a_rows = nullptr;
  Index segments = 1, a_segment_stride = 0;
};

// On the calling thread.
void multiply_tiles(const TileProduct& product);

// On the calling thread, lays out no more than panel_width columns of `b` as [depth, panel_width].
void pack_panel(const ProductCall::Side& b, Index depth, Index columns, float* panel);
// The same for rows that start at the given offsets.
void gather_panel(const float* b, const Index* rows, Index depth, Index columns, float* panel);

// Lays `b` out as [panels, depth, panel_width].
void pack_panels(const ProductCall::Side& b, Index depth, Index columns, float* panels);

// With such a right side, on all threads.
void packed_product(const ProductCall& call);

}  // namespace sonant
