// Describes the kernels of system.cl.
#include "core/traits.hpp"
#include "kernels/common/features.hpp"
#include "kernels/common/options.hpp"
#include "kernels/common/streaming.hpp"
#include "kernels/sources.hpp"
#include "kernels/steps/step.hpp"

namespace hone::kernels::steps {
namespace {

using A = Argument;

constexpr int64_t kSystemWidth = 16, kSweepWidth = 8;
// With fewer work-items, sweep.cl would take shorter blocks than substitute.cl.
constexpr int64_t kLeastSweepGroup = 64;
// As in chain.cl. Beyond the longest chain, its few groups cannot keep memory as busy as a GEMV does.
constexpr int64_t kChainSide = 64, kChainGroup = 256, kLongestChain = 8192;

bool can_chain(const Device& device, Precision precision, int64_t columns) {
  return columns == 1 && device.has(kHandoff) && usual_group_size(device) >= kChainGroup &&
         2 * kChainSide * kChainSide * static_cast<int64_t>(element_bytes(precision)) <= usable_local_bytes(device);
}

// The rows that sweep.cl or substitute.cl can hold.
int64_t block_of(const Device& device, Precision precision) {
  if (usual_group_size(device) >= kLeastSweepGroup) return usual_group_size(device);
  int64_t block = 64;
  while (block > 1 &&
         (block + kSystemWidth) * (block + 1) * static_cast<int64_t>(element_bytes(precision)) > device.local_bytes / 2)
    block /= 2;
  return block;
}

class Substitute final : public Step {
 public:
  Substitute() : Step("step_substitute", kFields) {}

  // The 16-bit types are solved in f32.
  [[nodiscard]] std::optional<Precision> precision_for(Precision wanted) const override {
    return sum_precision(wanted);
  }

  [[nodiscard]] std::vector<Operand> operands(const Problem& p) const override {
    const Footprint b = footprint_of(unknowns(p));
    return {Operand::input("A", p.precision, kOffset,
                           Footprint::triangle(p[kOrder], p[kLda], p[kLower] != 0, p[kUnit] != 0)),
            {"B", type_of(p.precision), Operand::Access::in_place, kOffset, b.extent(), b}};
  }

  [[nodiscard]] bool conditions_inputs(const Problem& /*problem*/) const override { return true; }
  [[nodiscard]] Number conditioned(const Problem& p, size_t operand, int64_t index, Number random) const override {
    if (operand != 0) return random;
    return index % (p[kLda] + 1) == 0 ? 2.0 + random / 2.0 : random / static_cast<double>(p[kOrder]);
  }

  [[nodiscard]] Expectation expect(const Problem& p, const Scalars& scalars, const InputReader& input,
                                   double effort) const override {
    Expecting expecting(0, effort);
    const auto row_at = [&](int64_t turn) { return is_forward(p) ? turn : p[kOrder] - 1 - turn; };
    const auto a = [&](int64_t i, int64_t j) {
      return conjugate_if(p[kConjugated] != 0, input(0, p[kTransposed] != 0 ? i * p[kLda] + j : j * p[kLda] + i));
    };
    for (int64_t column = 0; column < p[kColumns]; ++column) {
      std::vector<Number> solved;
      for (int64_t turn = 0; turn < p[kOrder]; ++turn) {
        const int64_t i = row_at(turn), place = place_in(unknowns(p), i, column);
        const Number divisor = p[kUnit] != 0 ? 1 : a(i, i);
        expecting.start(place);
        expecting.add(scalars.alpha * input(1, place) / divisor);
        for (int64_t before = 0; before < turn; ++before)
          expecting.add(-a(i, row_at(before)) * solved[before] / divisor);
        solved.push_back(expecting.latest());
      }
    }
    return std::move(expecting).finished();
  }

  // The first two are longer than any block.
  [[nodiscard]] std::vector<Problem> ragged(const Problem& like) const override {
    return with_labels_of(
        *this, like,
        {"order=300 lda=303 lower=1 columns=1 across=0",
         "order=270 lda=270 lower=1 transposed=1 conjugated=1 columns=3 down=4 across=1",
         "order=203 lda=206 unit=1 conjugated=1 columns=37 across=204",
         "order=203 lda=204 transposed=1 columns=1 down=-2 across=0",
         "order=61 lda=64 lower=1 transposed=1 conjugated=1 columns=37 down=39 across=1",
         "order=61 lda=61 unit=1 columns=1 down=3 across=0", "order=29 lda=32 transposed=1 columns=37 across=30",
         "order=13 lda=14 lower=1 unit=1 conjugated=1 columns=1 down=-1 across=0",
         "order=1 lda=1 lower=1 columns=37 across=2"});
  }

 private:
  enum Index : size_t { kOrder, kLda, kLower, kUnit, kTransposed, kConjugated, kColumns, kDown, kAcross };
  static constexpr std::array<Field, 9> kFields = {
      size_field("order", ""),   leading_dimension_field("lda"), plain_field("lower"),
      plain_field("unit"),       plain_field("transposed"),      plain_field("conjugated"),
      size_field("columns", ""), increment_field("down"),        leading_dimension_field("across")};

  static View unknowns(const Problem& p) { return {p[kOrder], p[kColumns], p[kDown], p[kAcross]}; }
  static bool is_forward(const Problem& p) { return p[kLower] != p[kTransposed]; }

  static std::vector<A> arguments(const Problem& p) {
    const int64_t sign = is_forward(p) ? 1 : -1, first = is_forward(p) ? 0 : p[kOrder] - 1;
    const bool transposed = p[kTransposed] != 0;
    return {A::int32(p[kOrder]),
            A::int32(p[kColumns]),
            A::int32(p[kConjugated]),
            A::int32(p[kUnit]),
            A::alpha(),
            A::buffer(0),
            A::offset(0),
            A::int64(first * (p[kLda] + 1)),
            A::int64(sign * (transposed ? p[kLda] : 1)),
            A::int64(sign * (transposed ? 1 : p[kLda])),
            A::buffer(1),
            A::offset(1),
            A::int64(place_in(unknowns(p), first, 0)),
            A::int64(sign * p[kDown]),
            A::int64(p[kAcross])};
  }

  [[nodiscard]] Launch launch(const Device& device, const Problem& p) const override {
    using namespace sources;
    if (can_chain(device, p.precision, p[kColumns]) && p[kOrder] <= kLongestChain) {
      Launch chain{{{common_types, common_handoff, steps_system, steps_chain}, build_options(p.precision)},
                   "substitute",
                   ceil_div(p[kOrder], kChainSide),
                   kChainGroup,
                   arguments(p)};
      chain.arguments.push_back(A::counters());
      return chain;
    }
    const int64_t group_size = usual_group_size(device), block = block_of(device, p.precision);
    if (p[kOrder] > block)
      return {{{common_types, steps_system, steps_unblocked}, build_options(p.precision)},
              "substitute",
              p[kColumns],
              group_size,
              arguments(p)};
    const bool sweeps = group_size >= kLeastSweepGroup;
    const int64_t width = p[kColumns] == 1                ? 1
                          : !sweeps                       ? kSystemWidth
                          : p.precision == Precision::c64 ? kSweepWidth / 2
                                                          : kSweepWidth;
    // Two chunks are in registers at a time.
    const int64_t chunk =
        (Traits(device).registers > 128 ? 128 : 64) / static_cast<int64_t>(element_bytes(p.precision));
    return {{{common_types, steps_system, sweeps ? steps_sweep : steps_substitute},
             build_options(p.precision,
                           {{"GROUP_SIZE", group_size}, {"BLOCK", block}, {"WIDTH", width}, {"CHUNK", chunk}})},
            "substitute",
            ceil_div(p[kColumns], width),
            group_size,
            arguments(p)};
  }
};

}  // namespace

Posed substitute(const TriangularFactor& a, const View& b) {
  static const Substitute step;
  const Triangle& t = a.stored;
  return step.posed({t.order, t.ld, t.lower, t.unit_diagonal, a.transposed, a.conjugated, b.columns, b.down, b.across});
}

int64_t largest_substitution(const Device& device, Precision precision, int64_t columns) {
  return can_chain(device, precision, columns) ? kLongestChain : block_of(device, precision);
}

}  // namespace hone::kernels::steps
