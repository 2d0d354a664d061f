#pragma once

#include "kernels/conv/family.hpp"
#include "library/arguments.hpp"

namespace hone::blas {

struct Convolution {
  /// With the channels of all groups.
  kernels::Windows windows;
  int64_t filters, batch;
  Vector images, weights, result;
  bool channels_last = false;
  int64_t groups = 1;
  std::optional<Vector> bias = {};
  kernels::gemm::Activation activation = kernels::gemm::kIdentity;

  /// The problem for as many images from `first` on as one launch can take, and where its operands lie.
  [[nodiscard]] Problem part_from(Precision precision, int64_t first) const;
  [[nodiscard]] std::array<Location, 4> placed(int64_t first) const;

  /// An empty batch has one part too, so that its sizes are checked.
  template <typename Action>
  void for_each_part(Precision precision, const Action& action) const {
    int64_t first = 0;
    do {
      const Problem part = part_from(precision, first);
      action(part, first);
      first += part[kernels::conv::kBatch];
    } while (first < batch);
  }
};

const Family& convolution_family();
void convolve(Call& call, const Convolution& layer, const Scalars& scalars);

}  // namespace hone::blas
