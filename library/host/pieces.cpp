#include "library/host/pieces.hpp"

namespace hone::host {
namespace {

// Cuts fall on multiples of this, which suits every kernel's tiles.
constexpr int64_t kCutStep = 128;
// Each panel of B pays for a pass over all of A, so a narrower one is not worth the overlap.
constexpr int64_t kLeastPanel = 2048;

using Calls = std::vector<HostCall>;

struct Range {
  int64_t first, count;
};

std::array<Range, 2> halved(int64_t size) {
  const int64_t half = size >= 4 * kCutStep ? round_up(size / 2, kCutStep) : size / 2;
  return {{{0, half}, {half, size - half}}};
}

// A matrix as a product takes it.
struct Factor {
  HostOperand operand;
  hone_transpose op;
  int64_t element_bytes;

  [[nodiscard]] Factor from(int64_t row, int64_t column) const {
    if (op != HONE_NO_TRANSPOSE) std::swap(row, column);
    return {{operand.data + (column * operand.step + row) * element_bytes, operand.step}, op, element_bytes};
  }
  [[nodiscard]] Factor turned(hone_transpose by) const {
    return {operand, op == HONE_NO_TRANSPOSE ? by : HONE_NO_TRANSPOSE, element_bytes};
  }
};

Factor factor(const HostCall& call, size_t which, hone_transpose op = HONE_NO_TRANSPOSE) {
  return {call.operands.at(which), op, static_cast<int64_t>(element_bytes(call.precision))};
}

hone_transpose mirror_of(const HostCall& call) {
  return call.routine->is_conjugated ? HONE_CONJUGATE_TRANSPOSE : HONE_TRANSPOSE;
}

HostCall product(Precision precision, Sizes sizes, Scalars scalars, const Factor& a, const Factor& b, const Factor& c) {
  return {.routine = &routine_named("gemm"),
          .precision = precision,
          .transa = a.op,
          .transb = b.op,
          .m = sizes[0],
          .n = sizes[1],
          .k = sizes[2],
          .alpha = scalars.alpha,
          .beta = scalars.beta,
          .operands = {a.operand, b.operand, c.operand}};
}

// The same call on the transposes of its matrices.
HostCall by_columns(HostCall call) {
  if (std::exchange(call.layout, HONE_COLUMN_MAJOR) == HONE_COLUMN_MAJOR) return call;
  call.triangle = call.triangle == HONE_UPPER ? HONE_LOWER : HONE_UPPER;
  call.side = call.side == HONE_LEFT ? HONE_RIGHT : HONE_LEFT;
  if (call.routine->has(Kind::m)) std::swap(call.m, call.n);
  if (call.routine->has(Kind::transb)) {
    std::swap(call.transa, call.transb);
    std::swap(call.operands[0], call.operands[1]);
  }
  if (call.routine->has(Kind::trans)) {
    call.transa = call.transa == HONE_NO_TRANSPOSE ? mirror_of(call) : HONE_NO_TRANSPOSE;
    if (call.routine->is_conjugated) call.alpha = std::conj(call.alpha);
  }
  return call;
}

Calls halves_of_product(const HostCall& call, int64_t tile, int64_t most) {
  const int64_t longer = std::max(call.m, call.n);
  if (call.m * call.n <= tile && longer * call.k <= most) return {};
  const size_t axis = call.m * call.n <= tile && call.k >= longer ? 2 : call.m >= call.n ? 0 : 1;
  Sizes sizes = {call.m, call.n, call.k};
  Calls halves;
  for (const Range& half : halved(sizes.at(axis))) {
    Sizes first = {};
    first.at(axis) = half.first;
    sizes.at(axis) = half.count;
    halves.push_back(product(call.precision, sizes, {call.alpha, first[2] > 0 ? 1.0 : call.beta},
                             factor(call, 0, call.transa).from(first[0], first[2]),
                             factor(call, 1, call.transb).from(first[2], first[1]),
                             factor(call, 2).from(first[0], first[1])));
  }
  return halves;
}

// syrk and its kin: two of their kind on the diagonal, and products beside it.
Calls halves_of_update(const HostCall& call, int64_t tile, int64_t most) {
  if (call.n * call.n <= tile && call.n * call.k <= most) return {};
  const size_t c = call.routine->last_operand();
  const auto part = [&](Range rows, Range depth) {
    HostCall piece = call;
    piece.n = rows.count;
    piece.k = depth.count;
    if (depth.first > 0) piece.beta = 1;
    for (size_t i = 0; i < c; ++i)
      piece.operands.at(i) = factor(call, i, call.transa).from(rows.first, depth.first).operand;
    piece.operands.at(c) = factor(call, c).from(rows.first, rows.first).operand;
    return piece;
  };
  if (call.n * call.n <= tile && call.k >= call.n)
    return {part({0, call.n}, halved(call.k)[0]), part({0, call.n}, halved(call.k)[1])};
  const std::array<Range, 2> halves = halved(call.n);
  const Range rows = halves[call.triangle == HONE_LOWER ? 1 : 0], columns = halves[call.triangle == HONE_LOWER ? 0 : 1];
  Calls calls = {part(halves[0], {0, call.k}), part(halves[1], {0, call.k})};
  for (size_t i = 0; i < c; ++i) {
    const Scalars scalars = i == 0 ? Scalars{call.alpha, call.beta}
                                   : Scalars{kernels::conjugate_if(call.routine->is_conjugated, call.alpha), 1};
    calls.push_back(product(call.precision, {rows.count, columns.count, call.k}, scalars,
                            factor(call, i, call.transa).from(rows.first, 0),
                            factor(call, c - 1 - i, call.transa).from(columns.first, 0).turned(mirror_of(call)),
                            factor(call, c).from(rows.first, columns.first)));
  }
  return calls;
}

// symm, trmm and trsm. `along` is a range of A's order, and `across` of B's other size.
class SidedCall {
 public:
  explicit SidedCall(const HostCall& call)
      : call_(call),
        is_left_(call.side == HONE_LEFT),
        width_(is_left_ ? call.n : call.m),
        c_(call.routine->last_operand()) {}

  [[nodiscard]] Calls halves(int64_t tile, int64_t most) const {
    const int64_t order = call_.order();
    if (order * order > most) return call_.routine->has(Kind::diagonal) ? triangular_halves() : symmetric_halves();
    if (order * width_ <= most && (order * width_ <= tile || width_ < 2 * kLeastPanel)) return {};
    return {part({0, order}, halved(width_)[0]), part({0, order}, halved(width_)[1])};
  }

 private:
  [[nodiscard]] Factor panel(size_t which, int64_t along, int64_t across) const {
    return is_left_ ? factor(call_, which).from(along, across) : factor(call_, which).from(across, along);
  }

  [[nodiscard]] HostCall part(Range along, Range across) const {
    HostCall piece = call_;
    piece.m = (is_left_ ? along : across).count;
    piece.n = (is_left_ ? across : along).count;
    piece.operands[0] = factor(call_, 0).from(along.first, along.first).operand;
    for (size_t i = 1; i <= c_; ++i) piece.operands.at(i) = panel(i, along.first, across.first).operand;
    return piece;
  }

  // Adds what the `source` half of B gives to the `target` half of the result, through the block of A between them.
  [[nodiscard]] HostCall coupling(const Factor& a, Range target, Range source, Scalars scalars) const {
    const Factor b = panel(1, source.first, 0), c = panel(c_, target.first, 0);
    if (is_left_)
      return product(call_.precision, {target.count, width_, source.count}, scalars, a.from(target.first, source.first),
                     b, c);
    return product(call_.precision, {width_, target.count, source.count}, scalars, b,
                   a.from(source.first, target.first), c);
  }

  [[nodiscard]] Calls symmetric_halves() const {
    const std::array<Range, 2> halves = halved(call_.order());
    Calls calls = {part(halves[0], {0, width_}), part(halves[1], {0, width_})};
    for (const size_t target : {0U, 1U}) {
      const bool is_stored = ((target == 1) == is_left_) == (call_.triangle == HONE_LOWER);
      calls.push_back(coupling(factor(call_, 0, is_stored ? HONE_NO_TRANSPOSE : mirror_of(call_)), halves.at(target),
                               halves.at(1 - target), {call_.alpha, 1}));
    }
    return calls;
  }

  [[nodiscard]] Calls triangular_halves() const {
    const bool is_lower = (call_.triangle == HONE_LOWER) == (call_.transa == HONE_NO_TRANSPOSE);
    const std::array<Range, 2> halves = halved(call_.order());
    const Range target = halves[is_lower == is_left_ ? 1 : 0], source = halves[is_lower == is_left_ ? 0 : 1];
    const Factor a = factor(call_, 0, call_.transa);
    HostCall dependent = part(target, {0, width_});
    if (call_.routine->name == "trmm")
      return {dependent, coupling(a, target, source, {call_.alpha, 1}), part(source, {0, width_})};
    dependent.alpha = 1;
    return {part(source, {0, width_}), coupling(a, target, source, {-1, call_.alpha}), dependent};
  }

  const HostCall& call_;
  bool is_left_;
  int64_t width_;
  size_t c_;
};

void add_pieces(const HostCall& call, int64_t tile, int64_t most, Calls& pieces) {
  const Calls halves = call.routine->has(Kind::side)    ? SidedCall(call).halves(tile, most)
                       : call.routine->has(Kind::trans) ? halves_of_update(call, tile, most)
                                                        : halves_of_product(call, tile, most);
  if (halves.empty()) pieces.push_back(call);
  for (const HostCall& half : halves) add_pieces(half, tile, most, pieces);
}

}  // namespace

std::vector<HostCall> pieces_of(const HostCall& call, const PieceLimits& limits) {
  const auto bytes = static_cast<int64_t>(element_bytes(call.precision));
  Calls pieces;
  add_pieces(by_columns(call), std::max<int64_t>(1, limits.tile / bytes), std::max<int64_t>(1, limits.operand / bytes),
             pieces);
  return pieces;
}

}  // namespace hone::host
