#include "kernels/gemm/routine.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "core/error.hpp"
#include "kernels/common/reference.hpp"
#include "kernels/gemm/layout.hpp"
#include "kernels/gemm/product.hpp"
#include "kernels/gemm/reference.hpp"

namespace hone::kernels::gemm {
namespace {

constexpr Field type_field(std::string_view name, std::string_view help) {
  return {.name = name,
          .kind = Field::Kind::option,
          .help = help,
          .labels = "same f16 bf16 f32",
          .role = Field::Role::operand_type};
}

constexpr Field format_field(std::string_view name, std::string_view help) {
  return {.name = name, .kind = Field::Kind::option, .help = help, .labels = quantized::kFormatLabels};
}

constexpr std::array<Field, 29> kFields = {{
    transpose_field("transa"),
    transpose_field("transb"),
    size_field("m", "The rows of C"),
    size_field("n", "The columns of C"),
    size_field("k", "The length of the sums"),
    batch_field("The number of products. Default: 1"),
    leading_dimension_field("lda"),
    leading_dimension_field("ldb"),
    leading_dimension_field("ldc"),
    layout_field("stride_a", Field::Role::input_stride, "Elements from one A of a batch to the next"),
    layout_field("stride_b", Field::Role::input_stride, "Elements from one B of a batch to the next"),
    layout_field("stride_c", Field::Role::output_stride, "Elements from one C of a batch to the next"),
    offset_field("offset_a"),
    offset_field("offset_b"),
    offset_field("offset_c"),
    {.name = "bias",
     .kind = Field::Kind::option,
     .help = "Adds a value for each",
     .labels = "none row column",
     .synonyms = "0=none false=none no=none 1=row true=row yes=row",
     .aliases = "bias_vector"},
    kActivationOrGateField,
    type_field("a_type", "The type of A"),
    type_field("b_type", "The type of B"),
    type_field("c_type", "The type of C"),
    {.name = "math", .kind = Field::Kind::option, .help = "How f32 is multiplied", .labels = "plain split tf32 half"},
    {.name = "stride_bias", .kind = Field::Kind::option, .help = "Elements from one bias of a batch to the next"},
    format_field("a_format", "The blocks that A is quantized in"),
    format_field("b_format", "The blocks that B is quantized in"),
    {.name = "inner_batch", .kind = Field::Kind::option, .help = "Cuts the batch into inner batches of this size"},
    {.name = "outer_stride_a", .kind = Field::Kind::option, .help = "Elements from one inner batch of A to the next"},
    {.name = "outer_stride_b", .kind = Field::Kind::option, .help = "Elements from one inner batch of B to the next"},
    {.name = "outer_stride_c", .kind = Field::Kind::option, .help = "Elements from one inner batch of C to the next"},
    {.name = "b_norm", .kind = Field::Kind::option, .help = "Applied to each column of B", .labels = "none rms"},
}};

class Gemm final : public Routine {
 public:
  [[nodiscard]] std::string_view name() const override { return "gemm"; }
  [[nodiscard]] std::span<const Field> fields() const override { return kFields; }

  [[nodiscard]] int64_t default_value(const Problem& p, size_t field) const override {
    // A leading dimension past the limit is refused later; until then it must not overflow.
    const auto matrix = [](int64_t ld, int64_t lines) { return std::min(ld, kMaxSize) * lines; };
    switch (field) {
      case kM:
      case kN:
      case kK: return Problem::kUnset;
      case kBatch: return 1;
      case kLda: return std::max<int64_t>(1, factor_of(p, 0).line_length);
      case kLdb: return std::max<int64_t>(1, factor_of(p, 1).line_length);
      case kLdc: return std::max<int64_t>(1, p[kM]);
      case kStrideA: return matrix(p[kLda], factor_of(p, 0).lines);
      case kStrideB: return matrix(p[kLdb], factor_of(p, 1).lines);
      case kStrideC: return matrix(p[kLdc], p[kN]);
      default: return 0;
    }
  }

  void normalize(Problem& p) const override {
    normalize_nesting(p);
    for (const Index stride : {kStrideA, kStrideB, kStrideC}) {
      const int64_t matrix = default_value(p, stride);
      if (p[kBatch] <= 1) p[stride] = matrix;
      const double span = static_cast<double>(p[stride]) * static_cast<double>(p[kBatch]) + static_cast<double>(matrix);
      if (p[stride] < 0 || span > kMaxExtent) throw Error("a matrix spans more than 2^56 elements");
    }
    normalize_options(p);
    check_formats(p);
    check_layout(*this, p);
    if (p[kInnerBatch] > 0 && !matrices_of(p, 2).is_nested())
      throw Error("the strides of C make the batch's results overlap");
    if (p[kBatch] > 1 && p[kStrideC] < p[kM] && p[kN] > 0) {
      throw Error("stride_c is {}, so the batch's results overlap", p[kStrideC]);
    }
    if (!is_complex(p.precision)) drop_conjugation(p);
  }

  [[nodiscard]] Problem tuned_as(const Problem& problem) const override {
    Problem p = problem;
    p[kStrideBias] = p[kEpsilon] = 0;
    drop_conjugation(p);
    return p;
  }

  [[nodiscard]] std::vector<std::string_view> option_samples(Precision precision) const override {
    if (is_complex(precision)) return {};
    if (precision == Precision::f32) {
      return {"m=512 n=512 k=512 bias=column activation=silu",
              "m=512 n=512 k=512 a_type=f16",
              "m=512 n=512 k=512 b_type=bf16",
              "m=2048 n=2048 k=2048 math=split",
              "m=2048 n=2048 k=2048 math=tf32",
              "transa=T m=4096 n=1 k=4096 a_format=q4_k",
              "transa=T m=4096 n=48 k=4096 a_format=q4_k",
              "transa=T m=4096 n=4 k=4096 a_format=q6_k activation=swiglu",
              "transa=T m=4096 n=1 k=4096 a_format=q8_0 b_norm=rms math=half",
              "transa=T m=1024 n=512 k=1024 a_format=q8_0 math=half",
              "m=64 n=64 k=64 batch=4 inner_batch=2 outer_stride_c=8192"};
    }
    if (precision == Precision::f64) return {"m=512 n=512 k=512 bias=row activation=relu"};
    return {"m=1024 n=1024 k=1024 bias=row activation=gelu", "m=1024 n=1024 k=1024 c_type=f32",
            "m=1024 n=1024 k=1024 activation=geglu", "transa=T m=1024 n=512 k=1024 a_format=q5_k"};
  }

  [[nodiscard]] Precision computed_in(const Problem& p) const override {
    if (p[kMath] == kHalf) return rounded_precision(p);
    return p[kMath] == kPlain ? p.precision : Precision::bf16;
  }

  [[nodiscard]] std::vector<Operand> operands(const Problem& p) const override {
    std::vector all = {operand_of(p, 0), operand_of(p, 1), operand_of(p, 2)};
    if (p[kBias] != kNoBias) {
      all.push_back(Operand::input("the bias", operand_precision(p, kTypeC), 0,
                                   Footprint{p[p[kBias] == kPerRow ? kM : kN], 1, 0, p[kBatch], p[kStrideBias]}));
    }
    if (p[kNorm] != 0) {
      all.resize(4, Operand::input("the bias", Precision::f32, 0, 0));
      all.push_back(Operand::input("the norm's weights", Precision::f32, 0, p[kK]));
    }
    return all;
  }

  [[nodiscard]] double flops(const Problem& p) const override { return product_of(p).flops(); }
  [[nodiscard]] double bytes(const Problem& p) const override { return product_of(p).bytes(); }

  [[nodiscard]] std::optional<size_t> cold_operand(const Problem& p) const override { return p[kN] > p[kM] ? 1 : 0; }

  [[nodiscard]] std::string_view size_class(const Problem& p) const override {
    const double area = static_cast<double>(p[kM]) * static_cast<double>(p[kN]);
    if (p[kBatch] > 1) return "batch";
    if (area <= 32 * 32) return "tiny";
    if (area <= 128 * 128) return "small";
    return area <= 512 * 512 ? "medium" : "large";
  }

  // A nested batch has programs of its own.
  [[nodiscard]] std::string labels(const Problem& p) const override {
    return Routine::labels(p) + (p[kInnerBatch] > 0 ? "_nested" : "");
  }

  [[nodiscard]] std::string brief(const Problem& p) const override {
    std::string text = Routine::brief(p);
    for (size_t field = kBias; field <= kNorm; ++field) {
      if (p[field] != 0 && !kFields.at(field).labels.empty())
        text += formatted(" {}={}", kFields.at(field).name, value_text(p, field));
    }
    return text;
  }

  [[nodiscard]] Expectation expect(const Problem& p, const Scalars& scalars, const InputReader& input,
                                   double effort) const override {
    return expected_product(p, scalars, input, effort);
  }

  [[nodiscard]] bool conditions_inputs(const Problem& p) const override { return p[kShortcut] >= kLowerA; }

  [[nodiscard]] Number conditioned(const Problem& p, size_t operand, int64_t index, Number random) const override {
    if (const quantized::Format* format = operand < 2 ? quantized::format_of(p[kFormatA + operand]) : nullptr)
      return format->test_word(index, random);
    // Zeroes the triangle that the shortcut skips.
    if (p[kShortcut] < kLowerA || operand != (p[kShortcut] < kLowerB ? 0 : 1)) return random;
    const Factor factor = factor_of(p, operand);
    const int64_t k = factor.along_k ? index % factor.ld : index / factor.ld;
    const int64_t other = factor.along_k ? index / factor.ld : index % factor.ld;
    return (p[kShortcut] == kLowerA || p[kShortcut] == kUpperB ? k > other : k < other) ? 0 : random;
  }

  [[nodiscard]] std::vector<Problem> ragged(const Problem& like) const override {
    struct Shape {
      int64_t m, n, k, batch, slack;
      Shortcut shortcut = kNoShortcut;
    };
    std::vector<Problem> problems;
    // Each shape comes aligned and unaligned, and one in pairs, as those may be different programs. The deep ones make
    // k split.
    for (const Shape shape :
         {Shape{264, 136, 168, 1, 8}, Shape{130, 293, 237, 1, 3}, Shape{70, 38, 106, 1, 2}, Shape{24, 8, 4104, 2, 8},
          Shape{19, 5, 4099, 2, 1}, Shape{8, 72, 40, 1, 8}, Shape{7, 7, 7, 3, 5}, Shape{1, 70, 33, 1, 0},
          Shape{40, 24, 0, 1, 8}, Shape{33, 17, 0, 1, 1}, Shape{37, 11, 263, 2, 1, kEveryStage},
          Shape{264, 264, 8, 1, 8, kLowerC}, Shape{263, 263, 9, 1, 1, kUpperC}, Shape{263, 9, 263, 1, 1, kLowerA},
          Shape{264, 8, 264, 1, 8, kUpperA}, Shape{8, 264, 264, 1, 8, kLowerB}, Shape{9, 263, 263, 1, 1, kUpperB},
          Shape{72, 776, 72, 1, 8, kTwoGroups}, Shape{776, 72, 72, 1, 8, kTwoGroups}}) {
      const quantized::Format* format = product_of(like).format();
      // Only plain products have shortcuts.
      if ((format != nullptr || like[kInnerBatch] > 0) && shape.shortcut > kNoShortcut) continue;
      // Only the kernel on 16-bit matrix units has groups that stay.
      if (shape.shortcut == kTwoGroups &&
          (format != nullptr || (element_bytes(like.precision) > 2 && like[kMath] == kPlain)))
        continue;
      Problem p = like;
      p[kM] = shape.m;
      p[kN] = like[kNorm] != 0 ? shape.n % kMostNormedColumns + 1 : shape.n;
      p[kEpsilon] = like[kNorm] * std::bit_cast<int32_t>(0.125F);
      p[kK] = round_up(shape.k, format != nullptr ? format->weights : 1);
      p[kBatch] = shape.batch;
      p[kShortcut] = shape.shortcut;
      add_slack(p, shape.slack);
      problems.push_back(completed(p));
    }
    // Conjugating takes other programs, which get the same configuration. A compiler may get only those wrong.
    for (const size_t shape : {0, 1}) std::ranges::copy(conjugates_of(problems[shape]), std::back_inserter(problems));
    return problems;
  }

 private:
  static std::vector<Problem> conjugates_of(const Problem& p) {
    std::vector<Problem> all = {p};
    for (const Index operation : {kTransA, kTransB}) {
      if (!is_complex(p.precision) || p[operation] != kTransposed) continue;
      for (Problem other : std::vector(all)) {
        other[operation] = kConjugated;
        all.push_back(other);
      }
    }
    all.erase(all.begin());
    return all;
  }

  void add_slack(Problem& p, int64_t slack) const {
    // A nested batch gets a second dimension, along which B repeats.
    if (p[kInnerBatch] > 0) p[kInnerBatch] = p[kBatch] = std::max<int64_t>(p[kBatch], 2);
    for (const size_t i : {0, 1, 2}) {
      const quantized::Format* format = i < 2 ? factor_of(p, i).format : nullptr;
      const int64_t gap = slack * (format != nullptr ? format->weights : 1);
      for (const size_t field : {kLda + i, kStrideA + i}) p[field] = default_value(p, field) + gap;
      p[kOffsetA + i] = 64 + slack * (format != nullptr ? format->alignment / 2 : 1);
      p[kOuterStrideA + i] = i == 1 ? 0 : p[kBatch] * p[kStrideA + i] + gap;
    }
    if (p[kInnerBatch] > 0) p[kBatch] *= 2;
    p[kStrideBias] = slack;
  }

  static void normalize_options(Problem& p) {
    for (const Index type : {kTypeA, kTypeB, kTypeC}) {
      if (p[type] == type_value(p.precision)) p[type] = 0;
    }
    const bool mixes_factors = p[kTypeA] != 0 || p[kTypeB] != 0;
    const bool is_served =
        p.precision == Precision::f32
            ? p[kTypeC] == 0 && (p[kTypeA] == 0 || p[kTypeB] == 0)
            : !mixes_factors && (p[kTypeC] == 0 || operand_precision(p, kTypeC) == sum_precision(p.precision));
    if (!is_served) {
      const auto named = [&](Index type) { return hone::name(operand_precision(p, type)); };
      throw Error("there is no product of {} and {} into {} in {}", named(kTypeA), named(kTypeB), named(kTypeC),
                  hone::name(p.precision));
    }
    if (is_complex(p.precision) && (p[kBias] != kNoBias || p[kActivation] != kIdentity))
      throw Error("a complex product takes no bias or activation");
    const bool has_short_factor = mixes_factors || p[kFormatA] + p[kFormatB] > 0;
    if (p.precision != Precision::f32 || has_short_factor != (p[kMath] == kHalf)) p[kMath] = kPlain;
    if (p[kNorm] != 0 && (p[kFormatA] == 0 || p.precision != Precision::f32 || p[kN] > kMostNormedColumns))
      throw Error("a norm needs quantized weights and at most {} tokens in f32", kMostNormedColumns);
    if (p[kBias] == kNoBias || p[kBatch] <= 1) p[kStrideBias] = 0;
    if (static_cast<double>(p[kStrideBias]) * static_cast<double>(p[kBatch]) > kMaxExtent)
      throw Error("the bias spans more than 2^56 elements");
  }

  static void drop_conjugation(Problem& p) {
    for (const Index operation : {kTransA, kTransB}) p[operation] = std::min<int64_t>(p[operation], kTransposed);
  }
};

}  // namespace

Precision operand_precision(const Problem& p, Index type) {
  return p[type] > 0 ? static_cast<Precision>(p[type] - 1) : p.precision;
}

Precision rounded_precision(const Problem& p) {
  return std::max(p[kTypeA], p[kTypeB]) == type_value(Precision::bf16) ? Precision::bf16 : Precision::f16;
}

bool has_blas_operands(const Problem& p) {
  return p[kTypeA] + p[kTypeB] + p[kTypeC] + p[kFormatA] + p[kFormatB] + p[kInnerBatch] == 0;
}

const Routine& routine() {
  static const Gemm gemm;
  return gemm;
}

}  // namespace hone::kernels::gemm
