// The calls of the C API that take a description: hone_matmul and hone_conv.
#include "library/descriptions.hpp"

#include <bit>

#include "kernels/quantized/formats.hpp"
#include "library/api.hpp"
#include "library/convolution.hpp"
#include "library/routines.hpp"
#include "library/submission.hpp"

namespace hone::blas {
namespace {

// Its label among quantized::kFormatLabels.
int64_t format_label(hone_precision type) {
  const int64_t label = 1 + type - HONE_Q4_0;
  return label > 0 && label <= std::ssize(kernels::quantized::formats()) ? label : 0;
}

// The description as a column-major product.
class Matmul {
 public:
  Matmul(const hone_matmul_description& given, const hone_outer_batch& outer, const hone_token_norm* norm = nullptr)
      : given_(given),
        norm_(norm),
        row_major_(is_row_major(given.layout)),
        matrices_{&given.a, &given.b, &given.c},
        outer_batch_(checked_size(outer.count, "the outer batch")),
        outer_strides_{outer.a_stride, outer.b_stride, outer.c_stride} {
    if (row_major_) {
      std::swap(matrices_[0], matrices_[1]);
      std::swap(outer_strides_[0], outer_strides_[1]);
    }
    if (given.batch == 0 || outer.count == 0) refuse("the batch is 0");
    if (format_label(given.a.type) != 0 && format_label(given.b.type) != 0)
      throw StatusError(HONE_UNSUPPORTED_PRECISION, "only one factor can be quantized");
    if (transposed(given.c)) refuse("C cannot be transposed");
    const std::array types = {type_of_matrix(row_major_ ? 1 : 0), type_of_matrix(row_major_ ? 0 : 1),
                              type_of_matrix(2)};
    precision_ = types[types[0] == types[1] ? 0 : 2];
    const auto is_short = [](Precision type) { return element_bytes(type) == 2; };
    const bool mixes_well =
        types[2] == Precision::f32 &&
        (types[0] == types[1] ? is_short(types[0])
                              : std::ranges::count(types, Precision::f32) == 2 && std::ranges::any_of(types, is_short));
    if (std::ranges::count(types, precision_) < 3 && !mixes_well) {
      throw StatusError(HONE_UNSUPPORTED_PRECISION, formatted("there is no product of {} and {} into {}",
                                                              name(types[0]), name(types[1]), name(types[2])));
    }
  }

  [[nodiscard]] Precision precision() const { return precision_; }
  [[nodiscard]] bool is_swapped() const { return row_major_; }

  [[nodiscard]] Problem problem(const Call& call) const {
    using namespace kernels::gemm;
    const hone_epilogue& epilogue = given_.epilogue;
    Problem p{precision_,
              {transposed(*matrices_[0]) ? kTransposed : kAsIs, transposed(*matrices_[1]) ? kTransposed : kAsIs,
               checked_size(given_.m, "m"), checked_size(given_.n, "n"), checked_size(given_.k, "k"),
               checked_size(given_.batch, "batch") * outer_batch_}};
    p[kInnerBatch] = static_cast<int64_t>(given_.batch);
    if (row_major_) std::swap(p[kM], p[kN]);
    for (size_t i = 0; i < matrices_.size(); ++i) {
      const hone_matrix& operand = *matrices_.at(i);
      const Matrix placed = matrix(operand.buffer, operand.offset, operand.ld, operand.stride);
      p[kLda + i] = placed.ld > 0 ? placed.ld : Problem::kUnset;
      p[kStrideA + i] = placed.stride;
      p[kOuterStrideA + i] = checked(outer_strides_.at(i), "a stride");
      p[kOffsetA + i] = phase(start_of(i));
      if (i < 2) p[kFormatA + i] = format_label(operand.type);
      p[kTypeA + i] = type_of_matrix(i) == precision_ ? 0 : type_value(type_of_matrix(i));
    }
    const int64_t bias = enumerator(epilogue.bias_kind, HONE_NO_BIAS, 3, "hone_bias that a product can have");
    p[kBias] = bias == kNoBias || !row_major_ ? bias : kPerRow + kPerColumn - bias;
    p[kStrideBias] = checked(given_.bias_stride, "a stride");
    p[kActivation] = enumerator(epilogue.activation, HONE_NO_ACTIVATION, 7, "hone_activation");
    if (is_gate(Activation{p[kActivation]}) && epilogue.beta == 0)
      refuse("a gate is beta times the old result, but beta is 0");
    p[kMath] = math_of(given_.math, call.math());
    if (norm_ != nullptr) {
      if (!(norm_->epsilon >= 0)) refuse("epsilon is {}, not 0 or more", norm_->epsilon);
      p[kNorm] = 1;
      p[kEpsilon] = std::bit_cast<int32_t>(static_cast<float>(norm_->epsilon));
    }
    // As in BLAS, the factors are then not read.
    if (epilogue.alpha == 0) p[kK] = 0;
    return p;
  }

  void add_to(Call& call) const {
    const hone_epilogue& epilogue = given_.epilogue;
    const hone_array weights = norm_ != nullptr ? norm_->weights : hone_array{};
    call.add(product_family(), problem(call), {given_.k == 0 ? 0 : epilogue.alpha, epilogue.beta},
             locations(start_of(0), start_of(1), start_of(2), vector(epilogue.bias.buffer, epilogue.bias.offset),
                       vector(weights.buffer, weights.offset)));
  }

  void run(const hone_queueing* queueing, cl_event* event) const {
    const CallExtras extras = extras_of(required(queueing, "the queueing"));
    Submission(process_engine(), queueing->queue, precision_, extras)
        .run([&](Call& call) { explaining_layout(row_major_, [&] { add_to(call); }); }, event);
  }

 private:
  static bool transposed(const hone_matrix& operand) { return operand.transposed != 0; }

  [[nodiscard]] bool is_quantized(size_t i) const { return i < 2 && format_label(matrices_.at(i)->type) != 0; }
  // Quantized weights are decoded to the type of the other factor.
  [[nodiscard]] Precision type_of_matrix(size_t i) const {
    return real_type(matrices_.at(is_quantized(i) ? 1 - i : i)->type);
  }

  [[nodiscard]] Vector start_of(size_t i) const {
    const hone_matrix& operand = *matrices_.at(i);
    if (!is_quantized(i)) return vector(operand.buffer, operand.offset);
    if (operand.offset % 2 != 0) refuse("the offset of a quantized matrix is {} bytes, which is odd", operand.offset);
    return vector(operand.buffer, operand.offset / 2);
  }

  const hone_matmul_description& given_;
  const hone_token_norm* norm_;
  bool row_major_;
  std::array<const hone_matrix*, 3> matrices_;
  int64_t outer_batch_;
  std::array<size_t, 3> outer_strides_;
  Precision precision_;
};

constexpr hone_outer_batch kOneBatch = {.count = 1};

Convolution convolution_of(const hone_conv_description& given) {
  const auto array = [](const hone_array& each) { return vector(each.buffer, each.offset); };
  const hone_bias bias = given.epilogue.bias_kind;
  if (bias != HONE_NO_BIAS && bias != HONE_BIAS_PER_FILTER)
    refuse("{} is not a hone_bias that a convolution can have", static_cast<int>(bias));
  const kernels::Windows windows = windows_from(&given.windows);
  for (const kernels::Windows::Slide& slide : windows.along) {
    if (slide.dilation * (slide.kernel - 1) >= slide.image + 2 * slide.padding)
      refuse("the filters are larger than the padded images");
  }
  return {windows,
          checked_size(given.filters, "filters"),
          checked_size(given.batch, "batch"),
          array(given.images),
          array(given.weights),
          array(given.result),
          enumerator(given.layout, HONE_NCHW, 2, "hone_image_layout") == 1,
          checked_size(given.groups, "groups"),
          bias == HONE_NO_BIAS ? std::nullopt : std::optional(array(given.epilogue.bias)),
          activation_of(given.epilogue.activation)};
}

}  // namespace
}  // namespace hone::blas

hone_status hone_matmul(const hone_matmul_description* description, const hone_queueing* queueing, cl_event* event) {
  return hone_matmul_nested(description, &hone::blas::kOneBatch, queueing, event);
}

hone_status hone_matmul_workspace(const hone_matmul_description* description, cl_command_queue queue, size_t* bytes) {
  return hone_matmul_nested_workspace(description, &hone::blas::kOneBatch, queue, bytes);
}

hone_status hone_matmul_nested(const hone_matmul_description* description, const hone_outer_batch* outer,
                               const hone_queueing* queueing, cl_event* event) {
  using namespace hone;
  return guarded([&] {
    blas::Matmul(blas::required(description, "the description"), blas::required(outer, "the outer batch"))
        .run(queueing, event);
  });
}

hone_status hone_matmul_normed(const hone_matmul_description* description, const hone_token_norm* norm,
                               const hone_queueing* queueing, cl_event* event) {
  using namespace hone;
  return guarded([&] {
    blas::Matmul(blas::required(description, "the description"), blas::kOneBatch, &blas::required(norm, "the norm"))
        .run(queueing, event);
  });
}

hone_status hone_matmul_nested_workspace(const hone_matmul_description* description, const hone_outer_batch* outer,
                                         cl_command_queue queue, size_t* bytes) {
  using namespace hone;
  return guarded([&] {
    const blas::Matmul product(blas::required(description, "the description"),
                               blas::required(outer, "the outer batch"));
    if (bytes == nullptr) blas::refuse("the place for the size is NULL");
    Submission call(process_engine(), queue, product.precision(), blas::kWithoutScratch);
    blas::explaining_layout(product.is_swapped(),
                            [&] { *bytes = call.scratch_bytes(blas::product_family(), product.problem(call)); });
  });
}

hone_status hone_conv(const hone_conv_description* description, const hone_queueing* queueing, cl_event* event) {
  using namespace hone;
  return guarded([&] {
    const blas::Convolution layer = blas::convolution_of(blas::required(description, "the description"));
    const CallExtras extras = blas::extras_of(blas::required(queueing, "the queueing"));
    Submission(process_engine(), queueing->queue, blas::real_type(description->precision), extras)
        .run(
            [&](Call& call) {
              blas::convolve(call, layer, {description->epilogue.alpha, description->epilogue.beta});
            },
            event);
  });
}

hone_status hone_conv_workspace(const hone_conv_description* description, cl_command_queue queue, size_t* bytes) {
  using namespace hone;
  return guarded([&] {
    const blas::Convolution layer = blas::convolution_of(blas::required(description, "the description"));
    if (bytes == nullptr) blas::refuse("the place for the size is NULL");
    Submission call(process_engine(), queue, blas::real_type(description->precision), blas::kWithoutScratch);
    size_t most = 0;
    layer.for_each_part(call.precision(), [&](const Problem& part, int64_t /*first*/) {
      most = std::max(most, call.scratch_bytes(blas::convolution_family(), part));
    });
    *bytes = most;
  });
}
