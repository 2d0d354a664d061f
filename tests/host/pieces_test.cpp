// Products that are cut into pieces, on the host and on the device, against one call of OpenBLAS.
#include <cblas.h>

#include "core/platform/shared_library.hpp"
#include "library/built_in.hpp"
#include "library/host/host_blas.hpp"
#include "library/host/offloader.hpp"
#include "runtime/opencl/devices.hpp"
#include "tests/support/support.hpp"

namespace hone::test {
namespace {

using host::HostCall;

constexpr std::array<std::string_view, 9> kProducts = {"gemm",  "symm",  "hemm", "syrk", "herk",
                                                       "syr2k", "her2k", "trmm", "trsm"};

// All matrices lie in one array, with gaps, so that any stray write shows.
struct DrawnProduct {
  DrawnProduct(std::string_view name, Random& random, int64_t largest)
      : call{&host::routine_named(name), Precision::c64} {
    const auto pick = [&](int first, int count) { return first + static_cast<int>(random() % count); };
    const auto number = [&] { return Number(pick(-2, 5), pick(-2, 5)); };
    const host::HostRoutine& routine = *call.routine;
    call.layout = static_cast<hone_layout>(pick(HONE_ROW_MAJOR, 2));
    call.side = static_cast<hone_side>(pick(HONE_LEFT, 2));
    call.triangle = static_cast<hone_triangle>(pick(HONE_UPPER, 2));
    call.diagonal = HONE_UNIT;
    call.transa = static_cast<hone_transpose>(pick(HONE_NO_TRANSPOSE, 3));
    call.transb = static_cast<hone_transpose>(pick(HONE_NO_TRANSPOSE, 3));
    if (routine.has(host::Kind::trans) && call.transa != HONE_NO_TRANSPOSE)
      call.transa = routine.is_conjugated ? HONE_CONJUGATE_TRANSPOSE : HONE_TRANSPOSE;
    for (const auto& [kind, size] :
         {std::pair{host::Kind::m, &call.m}, {host::Kind::n, &call.n}, {host::Kind::k, &call.k}})
      *size = routine.has(kind) ? pick(1, static_cast<int>(largest)) : 1;
    call.alpha = routine.has(host::Kind::real_alpha) ? Number(2) : Number(2, -1);
    call.beta = pick(0, 2) == 0 ? 0 : routine.has(host::Kind::real_beta) ? Number(-3) : Number(1, 2);
    const std::vector<host::Block> blocks = call.blocks();
    for (size_t i = 0; i < blocks.size(); ++i) {
      firsts.at(i) = values.size() + 1;
      call.operands.at(i).step = blocks[i].footprint.rows + pick(0, 2);
      values.resize(firsts.at(i) + call.operands.at(i).step * blocks[i].footprint.columns);
    }
    for (Number& value : values) value = number() / 4.0;
    expected = values;
    for (size_t i = 0; i < blocks.size(); ++i)
      call.operands.at(i).data = reinterpret_cast<std::byte*>(&values[firsts.at(i)]);
    run_cblas(name);
  }

  void run_cblas(std::string_view name) {
    const auto layout = static_cast<CBLAS_ORDER>(call.layout);
    const auto side = static_cast<CBLAS_SIDE>(call.side);
    const auto half = static_cast<CBLAS_UPLO>(call.triangle);
    const auto op = static_cast<CBLAS_TRANSPOSE>(call.transa);
    const auto m = static_cast<int>(call.m), n = static_cast<int>(call.n), k = static_cast<int>(call.k);
    const auto ld = [&](size_t i) { return static_cast<int>(call.operands.at(i).step); };
    Number *a = &expected[firsts[0]], *b = &expected[firsts[1]], *c = &expected[firsts[2]];
    const Number *alpha = &call.alpha, *beta = &call.beta;
    if (name == "gemm")
      cblas_zgemm(layout, op, static_cast<CBLAS_TRANSPOSE>(call.transb), m, n, k, alpha, a, ld(0), b, ld(1), beta, c,
                  ld(2));
    if (name == "symm" || name == "hemm")
      (name == "symm" ? cblas_zsymm : cblas_zhemm)(layout, side, half, m, n, alpha, a, ld(0), b, ld(1), beta, c, ld(2));
    if (name == "syrk") cblas_zsyrk(layout, half, op, n, k, alpha, a, ld(0), beta, b, ld(1));
    if (name == "herk") cblas_zherk(layout, half, op, n, k, alpha->real(), a, ld(0), beta->real(), b, ld(1));
    if (name == "syr2k") cblas_zsyr2k(layout, half, op, n, k, alpha, a, ld(0), b, ld(1), beta, c, ld(2));
    if (name == "her2k") cblas_zher2k(layout, half, op, n, k, alpha, a, ld(0), b, ld(1), beta->real(), c, ld(2));
    if (name.starts_with("tr"))
      (name == "trmm" ? cblas_ztrmm : cblas_ztrsm)(layout, side, half, op, CblasUnit, m, n, alpha, a, ld(0), b, ld(1));
  }

  [[nodiscard]] bool is_right() const {
    return std::ranges::equal(values, expected, [](Number one, Number other) { return std::abs(one - other) < 1e-9; });
  }

  HostCall call;
  std::array<size_t, 3> firsts = {};
  std::vector<Number> values, expected;
};

host::PieceLimits small_limits(Random& random) {
  const auto tile = static_cast<int64_t>(sizeof(Number) * (1 + random() % 30));
  return {tile, tile + static_cast<int64_t>(sizeof(Number) * (random() % 40))};
}

}  // namespace

TEST_CASE("the pieces of a product fit their limits, and add up to it") {
  const host::HostBlas openblas(module_of(reinterpret_cast<void*>(&cblas_zgemm)), {});
  REQUIRE(openblas.kind().blas == kernels::offload::kOpenBlas);
  Random random(1);
  for (size_t i = 0; i < 900 * test_rounds(); ++i) {
    const DrawnProduct product(kProducts.at(i % kProducts.size()), random, 12);
    const host::PieceLimits limits = small_limits(random);
    int64_t largest = 0;
    for (const HostCall& piece : host::pieces_of(product.call, limits)) {
      for (const host::Block& block : piece.blocks())
        largest = std::max(largest, block.elements() * block.element_bytes);
      openblas.run(piece);
    }
    REQUIRE_MESSAGE(product.is_right(), product.call.routine->name, " ", i);
    REQUIRE(largest <= limits.operand);
  }
}

TEST_CASE("the device gives the same, with memory of its own or the host's, and however little it keeps") {
  Engine engine(Selector(built_in_tables()), DiskCache::for_user());
  Random random(2);
  for (const bool shares_memory : {false, true}) {
    host::Offloader offloader(engine, find_device(""), {{}, 1 << 20, 200'000, shares_memory});
    for (size_t i = 0; i < 45 * test_rounds(); ++i) {
      const DrawnProduct product(kProducts.at(i % kProducts.size()), random, 12);
      const std::vector<HostCall> pieces = host::pieces_of(product.call, small_limits(random));
      const host::OffloadOutcome outcome = offloader.run(pieces);
      REQUIRE(outcome.failure == "");
      CHECK(outcome.finished == pieces.size());
      CHECK_MESSAGE(product.is_right(), product.call.routine->name, " ", i);
    }
  }
}

TEST_CASE("a block is packed and unpacked in any number of shares, and a triangle alone is written") {
  constexpr int64_t kOrder = 1101, kLd = 1105;
  std::vector<float> matrix(kOrder * kLd), target(matrix.size(), -1);
  for (size_t i = 0; i < matrix.size(); ++i) matrix[i] = static_cast<float>(i);
  const auto packed_as = [](std::vector<float>& values, const Footprint& footprint) {
    return host::PackedBlock(
        {reinterpret_cast<std::byte*>(values.data()), footprint, sizeof(float), {host::Kind::matrix}, true});
  };
  const host::PackedBlock whole = packed_as(matrix, {kOrder, kOrder, kLd});
  std::vector<std::byte> packed(whole.bytes());
  constexpr int64_t kCut = 3'000'004;
  whole.gather(0, kCut, packed.data());
  whole.gather(kCut, whole.bytes() - kCut, &packed[kCut]);
  packed_as(target, Footprint::triangle(kOrder, kLd, true, false)).scatter(packed.data());
  size_t wrong = 0;
  for (size_t i = 0; i < matrix.size(); ++i)
    wrong += target[i] != (i % kLd >= i / kLd && i % kLd < kOrder ? matrix[i] : -1);
  CHECK(wrong == 0);
}

}  // namespace hone::test
