// Hone as its users call it: through libhone's public API.
#include "bench/peer.hpp"
#include "hone/hone.hpp"
#include "kernels/attention/family.hpp"
#include "kernels/conv/family.hpp"
#include "kernels/gemm/routine.hpp"

namespace hone::bench {
namespace {

template <typename Element>
Status multiply(const Problem& p, const Bindings& bindings, cl_command_queue queue) {
  using namespace kernels::gemm;
  const auto at = [&](size_t field) { return static_cast<size_t>(p[field]); };
  const auto matrix = [&](size_t i) {
    return MatrixView(bindings.operands.at(i).buffer, at(kLda + i), at(kOffsetA + i), at(kStrideA + i));
  };
  const auto operation = [&](size_t field) { return static_cast<Transpose>(HONE_NO_TRANSPOSE + p[field]); };
  return gemm_strided_batched<Element>(Layout::column_major, operation(kTransA), operation(kTransB), at(kM), at(kN),
                                       at(kK), 1, matrix(0), matrix(1), 0, matrix(2), at(kBatch), queue);
}

hone_array array_of(const Bindings& bindings, size_t operand) {
  if (operand >= bindings.operands.size()) return {};
  return {bindings.operands[operand].buffer, static_cast<size_t>(bindings.operands[operand].offset)};
}

Status multiply_with_options(const Problem& p, const Bindings& bindings, cl_command_queue queue) {
  using namespace kernels::gemm;
  const auto at = [&](size_t field) { return static_cast<size_t>(p[field]); };
  const auto matrix = [&](size_t i) {
    const int64_t format = i < 2 ? p[kFormatA + i] : 0;
    const auto type = static_cast<int64_t>(operand_precision(p, static_cast<Index>(kTypeA + i)));
    return hone_matrix{static_cast<hone_precision>(format != 0 ? HONE_Q4_0 + format - 1 : type),
                       bindings.operands.at(i).buffer,
                       array_of(bindings, i).offset * (format != 0 ? 2 : 1),
                       at(kLda + i),
                       at(kStrideA + i),
                       i < 2 && p[kTransA + i] != kAsIs};
  };
  const size_t inner_batch = at(p[kInnerBatch] > 0 ? kInnerBatch : kBatch);
  const hone_matmul_description description = {
      HONE_COLUMN_MAJOR,
      at(kM),
      at(kN),
      at(kK),
      inner_batch,
      matrix(0),
      matrix(1),
      matrix(2),
      {1, 0, static_cast<hone_bias>(p[kBias]), array_of(bindings, 3), static_cast<hone_activation>(p[kActivation])},
      at(kStrideBias),
      static_cast<hone_math>(HONE_MATH_PLAIN + p[kMath])};
  if (p[kNorm] != 0) return matmul(description, hone_token_norm{array_of(bindings, 4), 0}, queue);
  return matmul(description,
                hone_outer_batch{at(kBatch) / inner_batch, at(kOuterStrideA), at(kOuterStrideB), at(kOuterStrideC)},
                queue);
}

Status convolve(const Problem& p, const Bindings& bindings, cl_command_queue queue) {
  using namespace kernels::conv;
  const auto at = [&](size_t field) { return static_cast<size_t>(p[field]); };
  const hone_windows windows{at(kChannels),
                             {at(kHeight), at(kWidth)},
                             {at(kKernel), at(kKernel + 1)},
                             {at(kPadding), at(kPadding + 1)},
                             {at(kStride), at(kStride + 1)},
                             {at(kDilation), at(kDilation + 1)},
                             p[kFlipped] != 0};
  return conv({static_cast<hone_precision>(p.precision),
               static_cast<hone_image_layout>(p[kLayout]),
               windows,
               at(kBatch),
               at(kFilters),
               at(kGroups),
               array_of(bindings, 0),
               array_of(bindings, 1),
               array_of(bindings, 2),
               {1, 0, p[kBias] != 0 ? HONE_BIAS_PER_FILTER : HONE_NO_BIAS, array_of(bindings, 3),
                static_cast<hone_activation>(p[kActivation])}},
              queue);
}

Status attend(const Problem& p, const Bindings& bindings, cl_command_queue queue) {
  using namespace kernels::attention;
  const auto tensor = [&](size_t operand) {
    const auto type = routine().type_of(p, operand);
    if (!type) return hone_tensor{};
    const kernels::Tensor placed = routine().tensor(p, operand);
    const hone_array array = array_of(bindings, operand);
    hone_tensor own = {static_cast<hone_precision>(precision_of(*type).value()), array.buffer,
                       array.offset + static_cast<size_t>(placed.place({})), placed.sizes.size()};
    std::ranges::reverse_copy(placed.sizes, std::begin(own.shape));
    std::ranges::reverse_copy(placed.strides, std::begin(own.strides));
    return own;
  };
  return attention({tensor(kQ), tensor(kK), tensor(kV), tensor(kOut), tensor(kMask), static_cast<int>(p[kCausal]), 1,
                    p[kMath] == kHalf ? HONE_MATH_HALF : HONE_MATH_PLAIN},
                   queue);
}

auto call_for(const workload::Item& item) {
  constexpr std::array by_precision = {multiply<Half>,
                                       multiply<BFloat16>,
                                       multiply<float>,
                                       multiply<double>,
                                       multiply<std::complex<float>>,
                                       multiply<std::complex<double>>};
  if (&item.routine() == &kernels::conv::routine()) return convolve;
  if (&item.routine() == &kernels::attention::routine()) return attend;
  const bool is_plain = item.routine().without_options(item.problem) == item.problem;
  return is_plain ? by_precision.at(static_cast<size_t>(item.problem.precision)) : multiply_with_options;
}

}  // namespace

Peer hone_peer(const Stage& stage) {
  return [stage](const workload::Item& item) -> tuner::Timed {
    const Runnable runnable = [&item, call = call_for(item), queue = stage.session.queue()](const Bindings& bindings) {
      if (const Status status = call(item.problem, bindings, queue); !status.ok()) throw Error(status.message());
    };
    if (stage.verifies) {
      const auto checked = stage.workbench.run_checked(item.routine(), item.problem, {}, runnable,
                                                       tuner::Rigour::of_hone(item.problem.precision), 1e6);
      if (!checked.verdict.fault.empty()) throw Error("{}: wrong answer: {}", item.tag(), checked.verdict.fault);
    }
    return stage.workbench.timed(item.routine(), item.problem, runnable);
  };
}

}  // namespace hone::bench
