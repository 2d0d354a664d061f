#include <bit>
#include "core/error.hpp"
#include "kernels/attention/family.hpp"
#include "kernels/common/options.hpp"

namespace hone::kernels::attention {
namespace {

constexpr int64_t kLongestTunedAlone = 8, kLongestRounded = int64_t{1} << 20U;

constexpr std::array<Field, 10> kFields = {{
    size_field("head_size", "The elements of a head: a multiple of 8, up to 256"),
    size_field("queries", "The positions that attend"),
    size_field("keys", "The positions that are attended to"),
    size_field("heads", "The heads of the queries. Default: 1"),
    size_field("kv_heads", "Those of the keys and values, which divide them. Default: heads"),
    batch_field("The sequences. Default: 1"),
    tensor_type_field("q_type", "The type of the queries and the result"),
    tensor_type_field("mask_type", "The type of a mask that is added to the scores"),
    switch_field("causal", "Whether the last query sees all keys, and each earlier one a key fewer"),
    {.name = "math", .kind = Field::Kind::option, .help = "How f32 is multiplied", .labels = "plain half"},
}};

constexpr std::array<TensorRoutine::Role, 5> kRoles = {
    {{"q", "q"}, {"k", "k"}, {"v", "v"}, {"out", "out", Operand::Access::write}, {"the mask", "mask"}}};

// The host reference for the heads that share one head of keys and values.
class HeadGroup {
 public:
  HeadGroup(const Problem& p, const InputReader& input, int64_t kv_head, int64_t sequence) : p_(p), input_(input) {
    for (size_t operand = 0; operand < kRoles.size(); ++operand) tensors_.push_back(routine().tensor(p, operand));
    for (int64_t key = 0; key < p[kKeys]; ++key) {
      keys_.push_back(row(kK, {0, key, kv_head, sequence}));
      values_.push_back(row(kV, {0, key, kv_head, sequence}));
    }
  }

  void add_row(PerAxis index, double scale, std::vector<ExpectedValue>& expected) const {
    const std::vector<double> query = row(kQ, index);
    const int64_t seen = p_[kCausal] != 0 ? index[1] + 1 + p_[kKeys] - p_[kQueries] : p_[kKeys];
    std::vector<double> scores;
    double magnitude = 0;
    double norm = 0;
    for (int64_t key = 0; key < seen; ++key) {
      std::array<double, 3> sums = {};
      for (size_t i = 0; i < query.size(); ++i) {
        const double term = scale * query[i] * keys_[key][i];
        sums = {sums[0] + term, sums[1] + std::abs(term), sums[2] + term * term};
      }
      const bool is_masked = p_[kMaskType] != kAbsent;
      scores.push_back(
          sums[0] + (is_masked ? input_(kMask, tensors_[kMask].place({key, index[1], index[2], index[3]})).real() : 0));
      magnitude = std::max(magnitude, sums[1]);
      norm = std::max(norm, std::sqrt(sums[2]));
    }
    const double largest = scores.empty() ? -HUGE_VAL : std::ranges::max(scores);
    double total = 0;
    for (double& score : scores) {
      score = largest == -HUGE_VAL ? 0 : std::exp(score - largest);
      total += score;
    }
    for (; index[0] < p_[kHeadSize]; ++index[0]) {
      ExpectedValue value{tensors_[kOut].place(index)};
      for (size_t key = 0; key < scores.size() && total > 0; ++key) {
        value.value += scores[key] / total * values_[key][index[0]];
        value.magnitude += scores[key] / total * std::abs(values_[key][index[0]]);
      }
      value.magnitude *= 2 + magnitude + roughness(norm);
      expected.push_back(value);
    }
  }

 private:
  [[nodiscard]] std::vector<double> row(size_t operand, PerAxis index) const {
    std::vector<double> values;
    for (; index[0] < p_[kHeadSize]; ++index[0])
      values.push_back(input_(operand, tensors_[operand].place(index)).real());
    return values;
  }

  // On matrix units the softmax is rounded to 16 bits. So may the queries be, whose errors add up at random.
  [[nodiscard]] double roughness(double norm_of_terms) const {
    if (p_.precision == Precision::f32 || (p_[kTypeQ] != kSameType && p_[kMath] == kPlain)) return 0;
    return rounding_to(p_.precision) * (2 + (p_[kMath] == kHalf ? 4 * norm_of_terms : 0));
  }

  const Problem& p_;
  const InputReader& input_;
  std::vector<Tensor> tensors_;
  std::vector<std::vector<double>> keys_, values_;
};

class Attention final : public TensorRoutine {
 public:
  Attention() : TensorRoutine("attention", kFields, kRoles) {}

  [[nodiscard]] std::optional<Precision> precision_for(Precision wanted) const override {
    return sum_precision(wanted) == Precision::f32 ? std::optional(wanted) : std::nullopt;
  }

  void normalize(Problem& p) const override {
    if (!precision_for(p.precision)) throw Error("keys and values are f16, bf16 or f32");
    if (p[kHeadSize] % kChunk != 0 || !within(p[kHeadSize], kChunk, kLargestHead))
      throw Error("a head has {} elements, not a multiple of {} up to {}", p[kHeadSize], kChunk, kLargestHead);
    if (p[kHeads] > 0 && (p[kKvHeads] == 0 || p[kHeads] % p[kKvHeads] != 0))
      throw Error("the {} heads of the keys do not divide the {} of the queries", p[kKvHeads], p[kHeads]);
    if (Tensor{sizes_of(p, kQ), {}}.count() > static_cast<double>(kMaxSize * p[kHeadSize]))
      throw Error("all heads together have more than {} queries", kMaxSize);
    require_real(p, {kTypeQ, kMaskType});
    if (p[kTypeQ] != kSameType && type_of(p, kQ) != ElementType::f32)
      throw Error("q is f32, or of the type of k and v");
    if (p[kTypeQ] == kSameType) p[kMath] = kPlain;
    if (p[kQueries] == 1) p[kCausal] = 0;
    TensorRoutine::normalize(p);
    for (const size_t operand : {kQ, kK, kV, kOut}) {
      if (tensor(p, operand).strides[0] != 1) throw Error("a head of {} is not contiguous", kRoles.at(operand).name);
    }
  }

  // A cache grows by a key for each token, so one measurement stands for all lengths up to a power of two.
  [[nodiscard]] Problem tuned_as(const Problem& problem) const override {
    Problem p = problem;
    for (const Index length : {kQueries, kKeys}) {
      const auto rounded = static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(p[length])));
      if (p[length] > kLongestTunedAlone && rounded <= kLongestRounded) p[length] = rounded;
    }
    // Rounding must not take it past a limit.
    if (Tensor{sizes_of(p, kQ), {}}.count() > kMaxSize || Tensor{sizes_of(p, kMask), {}}.count() > kMaxExtent)
      return problem;
    p = packed(p);
    p[offset_field()] = are_aligned(problem, {kQ, kK, kV, kOut}, kChunk) ? 0 : 1;
    return p;
  }

  [[nodiscard]] PerAxis sizes_of(const Problem& p, size_t operand) const override {
    if (operand == kK || operand == kV) return {p[kHeadSize], p[kKeys], p[kKvHeads], p[kBatch]};
    return {p[operand == kMask ? kKeys : kHeadSize], p[kQueries], p[kHeads], p[kBatch]};
  }

  [[nodiscard]] std::optional<ElementType> type_of(const Problem& p, size_t operand) const override {
    if (operand == kK || operand == kV) return hone::type_of(p.precision);
    return labelled_type(p, operand == kMask ? kMaskType : kTypeQ);
  }

  [[nodiscard]] double flops(const Problem& p) const override {
    const auto queries = static_cast<double>(p[kQueries]);
    const auto keys = static_cast<double>(std::max<int64_t>(p[kKeys], 1));
    const double diagonal = p[kCausal] != 0 ? std::min(queries, keys) : 0;
    const double pairs = p[kCausal] != 0 ? diagonal * (keys - (diagonal - 1) / 2) : queries * keys;
    return 4 * pairs * static_cast<double>(p[kHeadSize] * p[kHeads]) * static_cast<double>(p[kBatch]);
  }

  [[nodiscard]] std::optional<size_t> cold_operand(const Problem& /*p*/) const override { return kK; }
  [[nodiscard]] std::string_view size_class(const Problem& p) const override {
    return rows_of(p) <= 16 ? "token" : "prompt";
  }
  [[nodiscard]] std::vector<Axis> axes() const override { return {{"head_size"}, {"rows"}, {"keys"}, {"caches"}}; }
  [[nodiscard]] Sizes sizes(const Problem& p) const override {
    return {p[kHeadSize], rows_of(p), p[kKeys], std::min(p[kKvHeads] * p[kBatch], kMaxSize)};
  }

  [[nodiscard]] std::string brief(const Problem& p) const override {
    return formatted("{}x{}, {}/{} heads of {}{}{}", p[kQueries], p[kKeys], p[kHeads], p[kKvHeads], p[kHeadSize],
                     p[kBatch] != 1 ? formatted(", batch {}", p[kBatch]) : "", set_options(p));
  }

  [[nodiscard]] std::vector<std::string_view> option_samples(Precision /*precision*/) const override {
    return {"head_size=128 queries=512 keys=512 heads=4 causal=yes",
            "head_size=256 queries=1 keys=4096 heads=8 kv_heads=2 q_type=f32 mask_type=f16"};
  }

  [[nodiscard]] std::vector<Problem> of_all_sizes(const Problem& like) const override {
    std::vector<Problem> problems;
    for (const int64_t rows : {1, 2, 4, 8, 512}) {
      Problem p = like;
      p[kQueries] = rows;
      p[kKeys] = 512;
      problems.push_back(packed(p));
    }
    return problems;
  }

  [[nodiscard]] std::vector<Problem> ragged(const Problem& like) const override {
    struct Shape {
      int64_t queries, keys, heads, kv_heads, batch, slack;
    };
    std::vector<Problem> problems;
    // The long caches are split. In the fourth, the first queries see no key.
    for (const Shape shape : {Shape{37, 77, 2, 1, 1, 8}, Shape{2, 555, 6, 2, 1, 8}, Shape{3, 300, 1, 1, 2, 3},
                              Shape{9, 5, 2, 2, 2, 8}, Shape{2, 0, 2, 1, 1, 8}, Shape{5, 19, 3, 1, 1, 1}}) {
      Problem p = like;
      std::ranges::copy(std::array{shape.queries, shape.keys, shape.heads, shape.kv_heads, shape.batch}, &p[kQueries]);
      problems.push_back(completed(with_slack(p, shape.slack)));
    }
    return problems;
  }

  [[nodiscard]] Expectation expect(const Problem& p, const Scalars& scalars, const InputReader& input,
                                   double effort) const override {
    Expectation expectation{{}, flops(p) <= effort};
    const int64_t caches = p[kKvHeads] * p[kBatch];
    const int64_t group = p[kHeads] / std::max<int64_t>(p[kKvHeads], 1);
    for (const int64_t cache : expectation.complete ? spread(caches, caches) : std::vector{caches - 1}) {
      const HeadGroup heads(p, input, cache % p[kKvHeads], cache / p[kKvHeads]);
      for (const int64_t row : spread(rows_of(p), expectation.complete ? rows_of(p) : 3)) {
        heads.add_row({0, row / group, cache % p[kKvHeads] * group + row % group, cache / p[kKvHeads]},
                      scalars.alpha.real(), expectation.values);
      }
    }
    std::ranges::sort(expectation.values, {}, &ExpectedValue::index);
    return expectation;
  }

  [[nodiscard]] Number conditioned(const Problem& /*p*/, size_t operand, int64_t /*index*/,
                                   Number random) const override {
    return operand == kMask && random.real() < -0.3 ? -HUGE_VAL : random;
  }

 private:
  [[nodiscard]] int64_t own_default(const Problem& p, size_t field) const override {
    if (field <= kKeys) return Problem::kUnset;
    if (field == kKvHeads) return std::max<int64_t>(p[kHeads], 0);
    if (field == kMaskType) return kAbsent;
    return field <= kBatch ? 1 : 0;
  }

  [[nodiscard]] bool works_in_place(const Problem& /*p*/) const override { return false; }
};

}  // namespace

const TensorRoutine& routine() {
  static const Attention routine;
  return routine;
}

}  // namespace hone::kernels::attention
