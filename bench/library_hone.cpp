#include "bench/library.hpp"
#include "hone/hone.hpp"

namespace hone::bench {

Library hone_library(const Session& session, const Buffers& buffers) {
  constexpr Layout kColumns = Layout::column_major;
  constexpr Transpose kN = Transpose::no;
  constexpr Transpose kT = Transpose::yes;
  constexpr Triangle kLower = Triangle::lower;
  cl_mem a = buffers[0]();
  cl_mem b = buffers[1]();
  cl_mem c = buffers[2]();
  cl_command_queue q = session.queue();
  const std::vector<float> ones(kBatch, 1);
  const std::vector<float> zeros(kBatch, 0);
  const auto batched = [=](size_t n) {
    const std::vector<size_t> at = batch_offsets(n);
    return gemm_batched<float>(kColumns, kN, kN, n, n, n, ones.data(), {a, n, at.data()}, {b, n, at.data()},
                               zeros.data(), {c, n, at.data()}, kBatch, q)
        .code;
  };
  return {"hone",
          {{"copy", [=](size_t n) { return copy<float>(n, a, c, q).code; }},
           {"axpy", [=](size_t n) { return axpy<float>(n, 0.5, a, c, q).code; }},
           {"scal", [=](size_t n) { return scal<float>(n, -1, c, q).code; }},
           {"swap", [=](size_t n) { return swap<float>(n, a, b, q).code; }},
           {"dot", [=](size_t n) { return dot<float>(n, a, b, c, q).code; }},
           {"nrm2", [=](size_t n) { return nrm2<float>(n, a, c, q).code; }},
           {"asum", [=](size_t n) { return asum<float>(n, a, c, q).code; }},
           {"iamax", [=](size_t n) { return iamax<float>(n, a, c, q).code; }},
           {"gemv N",
            [=](size_t n) {
              return gemv<float>(kColumns, kN, n, n, 1, {a, n}, b, 0, c, q).code;
            }},
           {"gemv T",
            [=](size_t n) {
              return gemv<float>(kColumns, kT, n, n, 1, {a, n}, b, 0, c, q).code;
            }},
           {"ger",
            [=](size_t n) {
              return ger<float>(kColumns, n, n, 1, a, b, {c, n}, q).code;
            }},
           {"omatcopy N",
            [=](size_t n) {
              return omatcopy<float>(kColumns, kN, n, n, 1, {a, n}, {c, n}, q).code;
            }},
           {"omatcopy T",
            [=](size_t n) {
              return omatcopy<float>(kColumns, kT, n, n, 1, {a, n}, {c, n}, q).code;
            }},
           {"symv",
            [=](size_t n) {
              return symv<float>(kColumns, kLower, n, 1, {a, n}, b, 0, c, q).code;
            }},
           {"trmv",
            [=](size_t n) {
              return trmv<float>(kColumns, kLower, kN, Diagonal::unit, n, {a, n}, c, q).code;
            }},
           {"syr",
            [=](size_t n) {
              return syr<float>(kColumns, kLower, n, 1, a, {c, n}, q).code;
            }},
           {"syr2",
            [=](size_t n) {
              return syr2<float>(kColumns, kLower, n, 1, a, b, {c, n}, q).code;
            }},
           {"trsv",
            [=](size_t n) {
              return trsv<float>(kColumns, kLower, kN, Diagonal::unit, n, {a, n}, c, q).code;
            }},
           {"symm",
            [=](size_t n) {
              return symm<float>(kColumns, Side::left, kLower, n, n, 1, {a, n}, {b, n}, 0, {c, n}, q).code;
            }},
           {"syrk",
            [=](size_t n) {
              return syrk<float>(kColumns, kLower, kN, n, n, 1, {a, n}, 0, {c, n}, q).code;
            }},
           {"syr2k",
            [=](size_t n) {
              return syr2k<float>(kColumns, kLower, kN, n, n, 1, {a, n}, {b, n}, 0, {c, n}, q).code;
            }},
           {"trmm",
            [=](size_t n) {
              return trmm<float>(kColumns, Side::left, kLower, kN, Diagonal::unit, n, n, 1, {a, n}, {c, n}, q).code;
            }},
           {"trsm",
            [=](size_t n) {
              return trsm<float>(kColumns, Side::left, kLower, kN, Diagonal::unit, n, n, 1, {a, n}, {c, n}, q).code;
            }},
           {"gemm_batched", batched}},
          [&session] { session.finish(); }};
}

}  // namespace hone::bench
