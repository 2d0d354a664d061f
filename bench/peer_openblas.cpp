#include <cblas.h>

#include "bench/peer.hpp"
#include "kernels/gemm/routine.hpp"

namespace hone::bench {
namespace {

using namespace kernels::gemm;
using Places = std::array<std::byte*, 3>;
using Matrices = std::vector<std::vector<std::byte>>;

template <typename Element, typename Routine, typename Factor>
void multiply(Routine routine, Factor one, Factor zero, const Problem& p, const Places& data) {
  const auto at = [&](size_t field) { return static_cast<int>(p[field]); };
  const auto operation = [&](size_t field) { return static_cast<CBLAS_TRANSPOSE>(CblasNoTrans + p[field]); };
  for (int64_t i = 0; i < p[kBatch]; ++i) {
    const auto matrix = [&](size_t operand) {
      return reinterpret_cast<Element*>(data.at(operand)) + i * p[kStrideA + operand];
    };
    routine(CblasColMajor, operation(kTransA), operation(kTransB), at(kM), at(kN), at(kK), one, matrix(0), at(kLda),
            matrix(1), at(kLdb), zero, matrix(2), at(kLdc));
  }
}

template <typename Element, typename Routine>
void multiply_complex(Routine routine, const Problem& p, const Places& data) {
  const Element one = 1;
  const Element zero = 0;
  multiply<Element>(routine, &one, &zero, p, data);
}

}  // namespace

Peer openblas_peer(const Stage& stage) {
  if (!stage.device.is_cpu()) return {};
  openblas_set_num_threads(static_cast<int>(stage.device.compute_units));
  return [&device = stage.device, turn = std::make_shared<size_t>()](const workload::Item& item) -> tuner::Timed {
    const Problem& p = item.problem;
    if (sum_precision(p.precision) != p.precision) return {};
    const tuner::Rotation rotation = tuner::rotation_of(device, item.routine(), p);
    Matrices data;
    for (const Operand& operand : item.routine().operands(p))
      data.push_back(test_data(p.precision, data.size(), rotation.extent_of(data.size(), operand)));
    const auto call = [p, rotation, turn, shared = std::make_shared<Matrices>(std::move(data))] {
      Places places = {shared->at(0).data(), shared->at(1).data(), shared->at(2).data()};
      places.at(rotation.operand) += rotation.offset(++*turn) * element_bytes(p.precision);
      if (p.precision == Precision::f32) multiply<float>(cblas_sgemm, 1.0F, 0.0F, p, places);
      if (p.precision == Precision::f64) multiply<double>(cblas_dgemm, 1.0, 0.0, p, places);
      if (p.precision == Precision::c32) multiply_complex<std::complex<float>>(cblas_cgemm, p, places);
      if (p.precision == Precision::c64) multiply_complex<std::complex<double>>(cblas_zgemm, p, places);
    };
    return tuner::timed(call, [] {});
  };
}

}  // namespace hone::bench
