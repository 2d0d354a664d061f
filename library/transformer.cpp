// The calls of the C API on hone_tensors: the routines on rows, and attention.
#include <cmath>

#include "kernels/attention/family.hpp"
#include "kernels/catalogue.hpp"
#include "kernels/gemm/epilogue.hpp"
#include "kernels/rows/families.hpp"
#include "library/api.hpp"
#include "library/tensor_call.hpp"

namespace hone::blas {
namespace {

namespace rows = kernels::rows;

constexpr auto kIntegers = GivenTensor::Holds::integer_for_each_row;

// x, y and z, and then the routine's own operands.
TensorCall row_call(const Family& family, int64_t operation, const kernels::PerAxis& sizes,
                    std::initializer_list<const GivenTensor*> operands) {
  const std::span all(operands);
  const bool has_f64 = std::ranges::count(all, ElementType::f64, &GivenTensor::type) > 0;
  const auto result = precision_of(all[rows::kZ]->required().type.value_or(ElementType::f32));
  TensorCall call(family, has_f64 ? Precision::f64 : result.value_or(Precision::f32));
  call[rows::kOperation] = operation;
  for (size_t axis = 0; axis < sizes.size(); ++axis) call[rows::kN + axis] = sizes[axis];
  call.set_type(rows::kTypeX, all[rows::kX]->required());
  call.set_type(rows::kTypeY, *all[rows::kY]);
  call.set_type(rows::kTypeZ, *all[rows::kZ]);
  return call;
}

// A packed vector, where the routine has no strides.
const GivenTensor& contiguous(const GivenTensor& vector) {
  if (vector.sizes()[0] > 1 && vector.tensor.strides[0] != 1) refuse("{} has to be contiguous", vector.name);
  return vector;
}

void map_elements(rows::elementwise::Operation operation, hone_activation activation, const GivenTensor& x,
                  const GivenTensor& y, const GivenTensor& z, const hone_queueing* queueing, cl_event* event) {
  using namespace rows::elementwise;
  static const Family& named = kernels::catalogue().named("elementwise");
  kernels::PerAxis sizes = z.sizes();
  if (operation == kScatter) sizes[1] = y.sizes()[1];
  TensorCall call = row_call(named, operation, sizes, {&x, &y, &z});
  call[kActivation] = activation_of(activation);
  call[kTableRows] = (operation == kGather ? x : z).sizes()[1];
  for (const GivenTensor* operand : {&x, &y, &z}) call.place(*operand);
  call.run({}, queueing, event);
}

void normalize_rows(rows::norm::Operation operation, const Scalars& scalars, const std::array<GivenTensor, 6>& operands,
                    const hone_queueing* queueing, cl_event* event) {
  using namespace rows::norm;
  static const Family& named = kernels::catalogue().named("norm");
  const auto& [x, y, z, sum, weights, bias] = operands;
  if (sum.type && z.tensor.count() > 0 && sum.location.buffer == z.location.buffer &&
      sum.location.offset == z.location.offset)
    refuse("the sum overlaps out");
  TensorCall call = row_call(named, operation, z.sizes(), {&x, &y, &z, &sum, &weights, &bias});
  call.set_type(kSumType, sum);
  call.set_type(kWeightsType, weights);
  call.set_type(kBiasType, bias);
  call.place_exact(x);
  call.place(y);
  for (const GivenTensor* operand : {&z, &sum, &contiguous(weights), &contiguous(bias)}) call.place_exact(*operand);
  call.run(scalars, queueing, event);
}

void rotate_pairs(const hone_rope_description& given, const hone_queueing* queueing, cl_event* event) {
  using namespace rows::rope;
  static const Family& named = kernels::catalogue().named("rope");
  const GivenTensor x(&given.x, "x");
  const GivenTensor positions(&given.positions, "the positions", kIntegers);
  const GivenTensor z(&given.out, "out");
  const GivenTensor divisors(&given.divisors, "divisors");
  const GivenTensor slots(&given.slots, "the slots", GivenTensor::Holds::integers);
  const std::array layer = {GivenTensor(&given.queries, "the queries"), GivenTensor(&given.queries_out, "queries_out"),
                            GivenTensor(&given.values, "the values"),
                            GivenTensor(&given.value_slots, "the values' slots", GivenTensor::Holds::integers)};
  const GivenTensor values_out(&given.values_out, "values_out");
  const bool is_layer =
      values_out.type || std::ranges::any_of(layer, [](const GivenTensor& each) { return each.type.has_value(); });
  for (size_t i = 0; is_layer && i < layer.size(); ++i) {
    if (layer.at(i).required().type != (i + 1 < layer.size() ? x : slots).type || values_out.required().type != z.type)
      throw StatusError(HONE_UNSUPPORTED_PRECISION, "the queries and values do not have the types of the keys");
    if (!layer.at(i).tensor.lies_like(kernels::Tensor::packed(layer.at(i).sizes())))
      refuse("{} is not packed", layer.at(i).name);
  }
  if (!(given.base > 0) || std::isinf(given.base)) refuse("the base is {}, not a positive number", given.base);
  if (divisors.type.value_or(ElementType::f32) != ElementType::f32)
    throw StatusError(HONE_UNSUPPORTED_PRECISION, "the divisors are not f32");
  TensorCall call = row_call(named, enumerator(given.pairs, HONE_ROPE_NEIGHBOURS, 2, "hone_rope_pairs"),
                             x.required().sizes(), {&x, &positions.required(), &z});
  call[kRotated] = given.rotated == 0 ? z.sizes()[0] : checked_size(given.rotated, "rotated");
  call[kHasDivisors] = divisors.type ? 1 : 0;
  call.set_type(kSlotsType, slots);
  call[kCapacity] = (slots.type ? z : x).sizes()[2];
  call[kIsLayer] = is_layer ? 1 : 0;
  call[kQueryHeads] = layer[0].sizes()[1];
  call.place_exact(x);
  call.place(positions);
  call.place_exact(z);
  call.place_exact(values_out);
  call.place_exact(contiguous(divisors));
  call.place_exact(contiguous(slots));
  for (const GivenTensor& each : layer) call.place_exact(each);
  call.run({given.scale == 0 ? 1 : given.scale, std::log2(given.base)}, queueing, event);
}

TensorCall attention_call(const hone_attention_description& given) {
  using namespace kernels::attention;
  static const Family& named = kernels::catalogue().named("attention");
  const GivenTensor q(&given.q, "q");
  const GivenTensor k(&given.k, "k");
  const GivenTensor v(&given.v, "v");
  const GivenTensor out(&given.out, "out");
  const GivenTensor mask(&given.mask, "the mask");
  if (k.required().type != v.required().type || q.required().type != out.required().type ||
      k.type == ElementType::f64 || (q.type != k.type && q.type != ElementType::f32)) {
    throw StatusError(HONE_UNSUPPORTED_PRECISION,
                      "k and v have to be both f16, bf16 or f32, and q and out both like them or f32");
  }
  TensorCall call(named, real_type(given.k.type));
  call[kHeadSize] = q.sizes()[0];
  call[kQueries] = q.sizes()[1];
  call[kKeys] = k.sizes()[1];
  call[kHeads] = q.sizes()[2];
  call[kKvHeads] = k.sizes()[2];
  call[kBatch] = q.sizes()[3];
  call.set_type(kTypeQ, q);
  call.set_type(kMaskType, mask);
  call[kCausal] = given.causal != 0 ? 1 : 0;
  call[kMath] = math_of(given.math, process_engine().math()) == kernels::gemm::kHalf ? kHalf : kPlain;
  if (v.sizes() != k.sizes() || k.sizes()[0] != q.sizes()[0])
    refuse("k and v need one shape, with heads as long as those of q");
  call.place(q);
  call.place(k);
  call.place(v);
  call.place_exact(out);
  call.place(mask);
  return call;
}

}  // namespace
}  // namespace hone::blas

using hone::blas::GivenTensor, hone::blas::map_elements;
namespace elementwise = hone::kernels::rows::elementwise;

hone_status hone_convert(const hone_tensor* x, const hone_tensor* out, const hone_queueing* queueing, cl_event* event) {
  return hone::guarded([&] {
    map_elements(elementwise::kConvert, HONE_NO_ACTIVATION, GivenTensor(x, "x"), {nullptr, "y"}, {out, "out"}, queueing,
                 event);
  });
}

hone_status hone_add(const hone_tensor* x, const hone_tensor* y, const hone_tensor* out, const hone_queueing* queueing,
                     cl_event* event) {
  return hone::guarded([&] {
    map_elements(elementwise::kAdd, HONE_NO_ACTIVATION, {x, "x"}, GivenTensor(y, "y").required(), {out, "out"},
                 queueing, event);
  });
}

hone_status hone_multiply(const hone_tensor* x, const hone_tensor* y, const hone_tensor* out,
                          const hone_queueing* queueing, cl_event* event) {
  return hone::guarded([&] {
    map_elements(elementwise::kMultiply, HONE_NO_ACTIVATION, {x, "x"}, GivenTensor(y, "y").required(), {out, "out"},
                 queueing, event);
  });
}

hone_status hone_activate(hone_activation activation, const hone_tensor* x, const hone_tensor* y,
                          const hone_tensor* out, const hone_queueing* queueing, cl_event* event) {
  return hone::guarded([&] {
    const GivenTensor factor(y, "y");
    map_elements(factor.type ? elementwise::kGate : elementwise::kActivate, activation, {x, "x"}, factor, {out, "out"},
                 queueing, event);
  });
}

hone_status hone_gather_rows(const hone_tensor* table, const hone_tensor* indices, const hone_tensor* out,
                             const hone_queueing* queueing, cl_event* event) {
  return hone::guarded([&] {
    map_elements(elementwise::kGather, HONE_NO_ACTIVATION, {table, "the table"},
                 GivenTensor(indices, "the indices", hone::blas::kIntegers).required(), {out, "out"}, queueing, event);
  });
}

hone_status hone_scatter_rows(const hone_tensor* rows, const hone_tensor* indices, const hone_tensor* table,
                              const hone_queueing* queueing, cl_event* event) {
  return hone::guarded([&] {
    map_elements(elementwise::kScatter, HONE_NO_ACTIVATION, {rows, "the rows"},
                 GivenTensor(indices, "the indices", hone::blas::kIntegers).required(), {table, "the table"}, queueing,
                 event);
  });
}

hone_status hone_softmax(const hone_tensor* x, double scale, const hone_tensor* mask, const hone_tensor* out,
                         const hone_queueing* queueing, cl_event* event) {
  using namespace hone;
  return guarded([&] {
    const GivenTensor absent(nullptr, "");
    blas::normalize_rows(kernels::rows::norm::kSoftmax, {scale, 0},
                         {{{x, "x"}, {mask, "the mask"}, {out, "out"}, absent, absent, absent}}, queueing, event);
  });
}

hone_status hone_norm(const hone_norm_description* description, const hone_queueing* queueing, cl_event* event) {
  using namespace hone;
  return guarded([&] {
    const hone_norm_description& given = blas::required(description, "the description");
    const bool is_rms = blas::enumerator(given.kind, HONE_RMS_NORM, 2, "hone_norm_kind") == HONE_RMS_NORM;
    if (!(given.epsilon >= 0)) blas::refuse("epsilon is {}, not 0 or more", given.epsilon);
    blas::normalize_rows(is_rms ? kernels::rows::norm::kRms : kernels::rows::norm::kLayer, {1, given.epsilon},
                         {{{&given.x, "x"},
                           {&given.residual, "the residual"},
                           {&given.out, "out"},
                           {&given.sum, "the sum"},
                           {&given.weights, "weights"},
                           {&given.bias, "bias"}}},
                         queueing, event);
  });
}

hone_status hone_rope(const hone_rope_description* description, const hone_queueing* queueing, cl_event* event) {
  using namespace hone;
  return guarded([&] { blas::rotate_pairs(blas::required(description, "the description"), queueing, event); });
}

hone_status hone_attention(const hone_attention_description* description, const hone_queueing* queueing,
                           cl_event* event) {
  using namespace hone;
  return guarded([&] {
    blas::TensorCall call = blas::attention_call(blas::required(description, "the description"));
    const double usual = 1 / std::sqrt(static_cast<double>(call[kernels::attention::kHeadSize]));
    call.run({description->scale == 0 ? usual : description->scale, 0}, queueing, event);
  });
}

hone_status hone_attention_workspace(const hone_attention_description* description, cl_command_queue queue,
                                     size_t* bytes) {
  using namespace hone;
  return guarded([&] {
    const blas::TensorCall call = blas::attention_call(blas::required(description, "the description"));
    if (bytes == nullptr) blas::refuse("the place for the size is NULL");
    *bytes = call.scratch_bytes(queue);
  });
}
