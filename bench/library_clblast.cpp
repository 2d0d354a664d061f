#include <clblast_c.h>

#include "bench/library.hpp"

namespace hone::bench {

Library clblast_library(const Session& session, const Buffers& buffers) {
  constexpr auto kColumns = CLBlastLayoutColMajor;
  constexpr auto kN = CLBlastTransposeNo;
  constexpr auto kT = CLBlastTransposeYes;
  constexpr auto kLower = CLBlastTriangleLower;
  constexpr auto kLeft = CLBlastSideLeft;
  constexpr auto kUnit = CLBlastDiagonalUnit;
  cl_mem a = buffers[0]();
  cl_mem b = buffers[1]();
  cl_mem c = buffers[2]();
  const auto queue = std::make_shared<cl_command_queue>(session.queue());
  cl_command_queue* q = queue.get();
  const std::vector<float> ones(kBatch, 1);
  const std::vector<float> zeros(kBatch, 0);
  const auto batched = [=](size_t n) {
    const std::vector<size_t> at = batch_offsets(n);
    return CLBlastSgemmBatched(kColumns, kN, kN, n, n, n, ones.data(), a, at.data(), n, b, at.data(), n, zeros.data(),
                               c, at.data(), n, kBatch, q, nullptr);
  };
  return {
      "clblast",
      {{"copy", [=](size_t n) { return CLBlastScopy(n, a, 0, 1, c, 0, 1, q, nullptr); }},
       {"axpy", [=](size_t n) { return CLBlastSaxpy(n, 0.5, a, 0, 1, c, 0, 1, q, nullptr); }},
       {"scal", [=](size_t n) { return CLBlastSscal(n, -1, c, 0, 1, q, nullptr); }},
       {"swap", [=](size_t n) { return CLBlastSswap(n, a, 0, 1, b, 0, 1, q, nullptr); }},
       {"dot", [=](size_t n) { return CLBlastSdot(n, c, 0, a, 0, 1, b, 0, 1, q, nullptr); }},
       {"nrm2", [=](size_t n) { return CLBlastSnrm2(n, c, 0, a, 0, 1, q, nullptr); }},
       {"asum", [=](size_t n) { return CLBlastSasum(n, c, 0, a, 0, 1, q, nullptr); }},
       {"iamax", [=](size_t n) { return CLBlastiSamax(n, c, 0, a, 0, 1, q, nullptr); }},
       {"gemv N",
        [=](size_t n) { return CLBlastSgemv(kColumns, kN, n, n, 1, a, 0, n, b, 0, 1, 0, c, 0, 1, q, nullptr); }},
       {"gemv T",
        [=](size_t n) { return CLBlastSgemv(kColumns, kT, n, n, 1, a, 0, n, b, 0, 1, 0, c, 0, 1, q, nullptr); }},
       {"ger", [=](size_t n) { return CLBlastSger(kColumns, n, n, 1, a, 0, 1, b, 0, 1, c, 0, n, q, nullptr); }},
       {"omatcopy N", [=](size_t n) { return CLBlastSomatcopy(kColumns, kN, n, n, 1, a, 0, n, c, 0, n, q, nullptr); }},
       {"omatcopy T", [=](size_t n) { return CLBlastSomatcopy(kColumns, kT, n, n, 1, a, 0, n, c, 0, n, q, nullptr); }},
       {"symv",
        [=](size_t n) { return CLBlastSsymv(kColumns, kLower, n, 1, a, 0, n, b, 0, 1, 0, c, 0, 1, q, nullptr); }},
       {"trmv", [=](size_t n) { return CLBlastStrmv(kColumns, kLower, kN, kUnit, n, a, 0, n, c, 0, 1, q, nullptr); }},
       {"syr", [=](size_t n) { return CLBlastSsyr(kColumns, kLower, n, 1, a, 0, 1, c, 0, n, q, nullptr); }},
       {"syr2", [=](size_t n) { return CLBlastSsyr2(kColumns, kLower, n, 1, a, 0, 1, b, 0, 1, c, 0, n, q, nullptr); }},
       {"trsv", [=](size_t n) { return CLBlastStrsv(kColumns, kLower, kN, kUnit, n, a, 0, n, c, 0, 1, q, nullptr); }},
       {"symm",
        [=](size_t n) {
          return CLBlastSsymm(kColumns, kLeft, kLower, n, n, 1, a, 0, n, b, 0, n, 0, c, 0, n, q, nullptr);
        }},
       {"syrk", [=](size_t n) { return CLBlastSsyrk(kColumns, kLower, kN, n, n, 1, a, 0, n, 0, c, 0, n, q, nullptr); }},
       {"syr2k",
        [=](size_t n) {
          return CLBlastSsyr2k(kColumns, kLower, kN, n, n, 1, a, 0, n, b, 0, n, 0, c, 0, n, q, nullptr);
        }},
       {"trmm",
        [=](size_t n) {
          return CLBlastStrmm(kColumns, kLeft, kLower, kN, kUnit, n, n, 1, a, 0, n, c, 0, n, q, nullptr);
        }},
       {"trsm",
        [=](size_t n) {
          return CLBlastStrsm(kColumns, kLeft, kLower, kN, kUnit, n, n, 1, a, 0, n, c, 0, n, q, nullptr);
        }},
       {"gemm_batched", batched}},
      [&session, queue] { session.finish(); }};
}

}  // namespace hone::bench
