// Hone as its users call it: through libhone's public API.
#include "bench/peer.hpp"
#include "hone/hone.hpp"
#include "kernels/gemm/routine.hpp"

namespace hone::bench {
namespace {

using namespace kernels::gemm;

template <typename Element>
Status multiply(const Problem& p, const Bindings& bindings, cl_command_queue queue) {
  const auto at = [&](size_t field) { return static_cast<size_t>(p[field]); };
  const auto matrix = [&](size_t i) {
    return MatrixView(bindings.operands.at(i).buffer, at(kLda + i), at(kOffsetA + i), at(kStrideA + i));
  };
  const auto operation = [&](size_t field) { return static_cast<Transpose>(HONE_NO_TRANSPOSE + p[field]); };
  return gemm_strided_batched<Element>(Layout::column_major, operation(kTransA), operation(kTransB), at(kM), at(kN),
                                       at(kK), 1, matrix(0), matrix(1), 0, matrix(2), at(kBatch), queue);
}

}  // namespace

Peer hone_peer(const Stage& stage) {
  return [stage](const workload::Item& item) -> tuner::Timed {
    constexpr std::array by_precision = {multiply<Half>,
                                         multiply<BFloat16>,
                                         multiply<float>,
                                         multiply<double>,
                                         multiply<std::complex<float>>,
                                         multiply<std::complex<double>>};
    const Runnable runnable = [&item, call = by_precision.at(static_cast<size_t>(item.problem.precision)),
                               queue = stage.session.queue()](const Bindings& bindings) {
      if (const Status status = call(item.problem, bindings, queue); !status.ok()) throw Error(status.message());
    };
    if (stage.verifies) {
      const auto checked = stage.workbench.run_checked(item.routine(), item.problem, {}, runnable,
                                                       tuner::Rigour::of_hone(item.problem.precision), 1e6);
      if (!checked.verdict.fault.empty()) throw Error(item.tag(), ": wrong answer: ", checked.verdict.fault);
    }
    return tuner::timed(stage.session, runnable, stage.workbench.bind(item.routine(), item.problem));
  };
}

}  // namespace hone::bench
