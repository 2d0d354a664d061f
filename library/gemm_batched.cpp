// GEMM on matrices at listed offsets. Evenly spaced ones are a strided batch, large ones are
// multiplied one by one, and the rest are packed into a strided batch.
#include <algorithm>

#include "library/routines.hpp"

namespace hone::blas {
namespace {

using Operands = std::array<ListedMatrices, 3>;
using Shapes = std::array<Shape, 3>;

// Packing takes four launches and an upload.
constexpr int64_t kFewMatrices = 6;
// From this many multiplications on, a product is worth a launch of its own.
constexpr double kLargeProduct = 0x1p29;
constexpr int64_t kMaxPackedElements = int64_t{1} << 24U;

Matrix member(const ListedMatrices& listed, size_t index) {
  return {listed.buffer, checked(listed.offsets[index], "an offset"), listed.ld};
}

std::optional<Matrix> evenly_spaced(const ListedMatrices& listed) {
  Matrix first = member(listed, 0);
  if (listed.offsets.size() > 1) first.stride = member(listed, 1).offset - first.offset;
  const auto uneven = [&](size_t one, size_t next) { return next != one + static_cast<size_t>(first.stride); };
  if (first.stride < 0 || std::ranges::adjacent_find(listed.offsets, uneven) != listed.offsets.end())
    return std::nullopt;
  return first;
}

bool are_alike(std::span<const Scalars> scalars) {
  return std::ranges::all_of(
      scalars, [&](const Scalars& s) { return s.alpha == scalars[0].alpha && s.beta == scalars[0].beta; });
}

// As batch.cl reads them.
std::vector<std::byte> scalar_table(Precision precision, std::span<const Scalars> scalars) {
  const size_t bytes = element_bytes(precision);
  std::vector<std::byte> all(2 * scalars.size() * bytes);
  for (size_t i = 0; i < scalars.size(); ++i) {
    encode(precision, scalars[i].alpha, &all[2 * i * bytes]);
    encode(precision, scalars[i].beta, &all[(2 * i + 1) * bytes]);
  }
  return all;
}

void multiply_packed(Call& call, Product product, std::span<const Scalars> scalars, const Operands& matrices,
                     const Shapes& shapes) {
  product.batch = std::ssize(scalars);
  std::vector<int64_t> offsets;
  std::array<Spread, 3> spreads{};
  for (size_t i = 0; i < spreads.size(); ++i) {
    spreads[i] = spread_of(matrices[i].buffer, matrices[i].offsets.first(scalars.size()),
                           Footprint{shapes[i].rows, shapes[i].columns, matrices[i].ld}.extent());
    for (size_t index = 0; index < scalars.size(); ++index)
      offsets.push_back(member(matrices[i], index).offset - spreads[i].lowest.offset);
  }
  cl_mem uploaded = call.upload(std::as_writable_bytes(std::span(offsets)));
  const auto offsets_of = [&](size_t i) { return Location{uploaded, static_cast<int64_t>(i) * product.batch}; };
  const auto listed = [&](size_t i) {
    return steps::Listed{shapes[i].rows, shapes[i].columns, matrices[i].ld, product.batch, spreads[i].extent};
  };

  // Common scalars go into the product, which is then rounded only once.
  const Scalars common = are_alike(scalars) ? scalars[0] : Scalars();
  std::array<Matrix, 3> packed{};
  for (size_t i = 0; i < packed.size(); ++i) {
    const int64_t stride = shapes[i].rows * shapes[i].columns;
    packed[i] = {call.workspace(i, stride * product.batch), 0, std::max<int64_t>(1, shapes[i].rows), stride};
    if (stride > 0 && (i < 2 || common.beta != 0.0))
      call.add_step(steps::gather(listed(i)), {}, locations(offsets_of(i), spreads[i].lowest, packed[i]));
  }
  multiply(call, product, common, packed[0], packed[1], packed[2]);
  const std::vector<Scalars> neutral(scalars.size());
  std::vector<std::byte> table =
      scalar_table(sum_precision(call.precision()), are_alike(scalars) ? std::span<const Scalars>(neutral) : scalars);
  call.add_step(steps::scatter(listed(2)), {},
                locations(offsets_of(2), spreads[2].lowest, packed[2], Location{call.upload(table)}));
}

void multiply_listed(Call& call, Product product, std::span<const Scalars> scalars, const Operands& matrices) {
  if (scalars.empty()) return;
  const Shapes shapes = {product.stored_a(), product.stored_b(), {product.m, product.n}};
  int64_t largest = 1;
  std::vector<BoundOperand> all;
  all.reserve(shapes.size() * scalars.size());
  for (size_t i = 0; i < shapes.size(); ++i) {
    for (size_t index = 0; index < scalars.size(); ++index) {
      all.push_back(bound(call, std::string_view("ABC").substr(i, 1), member(matrices[i], index), shapes[i],
                          i == 2 ? Operand::Access::write : Operand::Access::read));
    }
    largest = std::max(largest, shapes[i].rows * shapes[i].columns);
  }
  call.require(all);
  if (shapes[2].empty()) return;

  const auto a = evenly_spaced(matrices[0]);
  const auto b = evenly_spaced(matrices[1]);
  const auto c = evenly_spaced(matrices[2]);
  if (a && b && c && are_alike(scalars)) return multiply(call, product, scalars[0], *a, *b, *c);

  call.begin_steps("gemm_batched");
  const double work = static_cast<double>(product.m * product.n) * static_cast<double>(product.k);
  // In 16 bits, a product could overflow or cancel before its scalars are applied.
  const bool could_overflow = sum_precision(call.precision()) != call.precision() && !are_alike(scalars);
  const auto at_once = static_cast<size_t>(kMaxPackedElements / largest);
  if (product.batch <= kFewMatrices || work >= kLargeProduct || at_once <= kFewMatrices || could_overflow ||
      product.k == 0) {
    product.batch = 1;
    for (size_t i = 0; i < scalars.size(); ++i)
      multiply(call, product, scalars[i], member(matrices[0], i), member(matrices[1], i), member(matrices[2], i));
    return;
  }
  for (size_t first = 0; first < scalars.size(); first += at_once) {
    Operands part = matrices;
    for (ListedMatrices& listed : part) listed.offsets = listed.offsets.subspan(first);
    multiply_packed(call, product, scalars.subspan(first, std::min(at_once, scalars.size() - first)), part, shapes);
  }
}

}  // namespace

void gemm_batched(Call& call, bool row_major, Product product, std::span<const Scalars> scalars,
                  std::array<ListedMatrices, 3> matrices) {
  if (row_major) std::swap(matrices[0], matrices[1]);
  explaining_layout(row_major, [&] { multiply_listed(call, product.swapped_if(row_major), scalars, matrices); });
}

}  // namespace hone::blas
