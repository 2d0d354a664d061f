// The described product and convolution.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string_view.h>

#include <algorithm>

#include "library/python/product.hpp"

namespace hone::python {
namespace {

using namespace nb::literals;

hone_epilogue epilogue_of(const Call& call, Object out, double alpha, double beta, Word activation) {
  return {alpha, call.beta(beta, out), HONE_NO_BIAS, {}, activation_of(activation)};
}

Array bias_for(Call& call, Object given, const Array& result) {
  Array bias = call.input_that(is_packed_by_rows, call.read_as_is(Array(given, "bias")));
  if (bias.type != result.type)
    refuse_type("bias is {}, but the result is {}", type_name(bias.type), type_name(result.type));
  bias.require_rank(1, 2);
  return bias;
}

hone_matrix described(const Array& array, Layout layout) {
  // Even a single line of blocks lies along k, which is down the columns of b.
  if (array.type >= HONE_Q4_0)
    return {array.type,
            array.buffer,
            array.offset,
            static_cast<size_t>(array.strides[1]),
            0,
            layout == Layout::row_major ? 1 : 0};
  const MatrixView view = array.matrix(layout);
  return {array.type, view.buffer, view.offset, view.ld, view.stride, array.lies_in(layout) ? 0 : 1};
}

// What matmul and linear take besides their arrays.
struct ProductOptions {
  Object bias;
  Word activation, math;
  double alpha, beta;
};

nb::object result_dtype(const Array& a, const Array& b, Object dtype, Object out) {
  if (is_complex(a.type) || is_complex(b.type)) refuse_type("matmul takes real types; gemm takes complex ones too");
  if (!dtype.is_none()) return imports().dtype_of(dtype);
  if (!out.is_none()) return Array(out, "out").dtype();
  return b.type == HONE_F32 ? b.dtype() : a.dtype();
}

void multiply_described(Call& call, const ProductShape& shape, const Batch& whole, Object out,
                        const ProductOptions& options) {
  const Array& c = whole.c;
  const Layout layout = c.layout();
  const hone_math mode = math_of(options.math);
  hone_epilogue epilogue = epilogue_of(call, out, options.alpha, options.beta, options.activation);
  if (!options.bias.is_none()) {
    const Array bias = bias_for(call, options.bias, c);
    const bool per_row = bias.rank == 2 && (bias.rows() != 1 || (shape.m == 1 && bias.columns() == 1));
    per_row          ? bias.require_shape({shape.m, 1})
    : bias.rank == 2 ? bias.require_shape({1, shape.n})
                     : bias.require_shape({shape.n});
    if (shape.leading.size() > 1) c.require_apart_from(bias);
    epilogue.bias_kind = per_row ? HONE_BIAS_PER_ROW : HONE_BIAS_PER_COLUMN;
    epilogue.bias = {bias.buffer, bias.offset};
  }
  shape.for_each_batch(whole, 2, [&](const Batch& batch) {
    hone_matmul_description description =
        matmul_description(layout, shape.m, shape.n, shape.k, described(batch.a, layout), described(batch.b, layout),
                           described(batch.c, layout));
    description.batch = batch.count;
    description.math = mode;
    description.epilogue = epilogue;
    call.submit(
        [&](cl_command_queue on, cl_event* event) { return hone::matmul(description, batch.outer, on, event); });
  });
}

nb::object matmul(Object a_given, Object b_given, Object bias, Word activation, Object dtype, Word math, Object out,
                  double alpha, double beta, Object queue, Object wait_for) {
  Call call(queue, wait_for, suits_blas);
  const Array a = call.read(a_given, "a"), b = call.read_any_type(b_given, "b");
  const ProductShape shape(a, b);
  const Array c = shape.result(call, out, result_dtype(a, b, dtype, out));
  multiply_described(call, shape, {a, b, c}, out, {bias, activation, math, alpha, beta});
  return call.finish(c);
}

// All tokens together are one matrix, so that the weights are read once.
bool is_one_matrix(const Array& array) {
  const auto rows = array.rank > 0 ? array.joined(array.rank - 1) : array;
  return rows && suits_blas(*rows);
}

nb::object linear(Object x_given, Object weights_given, Object format, Object bias, Word activation, Object dtype,
                  Word math, Object out, double alpha, double beta, Object queue, Object wait_for) {
  Call call(queue, wait_for, is_one_matrix);
  const Array x = call.read(x_given, "x");
  x.require_rank(1, Array::kMaxRank);
  // A member of gguf's enumeration has a name.
  const Array weights = format.is_none()
                            ? call.read_any_type(weights_given, "weights")
                            : call.read_as_is(Array::quantized(weights_given, "weights",
                                                               nb::str(nb::getattr(format, "name", format)).c_str()));
  weights.require_rank(2, 2);
  std::vector<size_t> sizes(x.shape().begin(), x.shape().end());
  if (sizes.back() != weights.columns())
    refuse_value("a row of x has {}, but one of the weights {}", counted(sizes.back(), "element"), weights.columns());
  sizes.back() = weights.rows();
  const Array c = call.result(out, sizes, Layout::row_major, result_dtype(x, weights, dtype, out));
  const Batch whole{x.joined(x.rank - 1).value(), weights.transposed(), c.joined(c.rank - 1).value()};
  multiply_described(call, ProductShape(whole.a, whole.b), whole, out, {bias, activation, math, alpha, beta});
  return call.finish(c);
}

bool has_layout(const Array& array, hone_image_layout layout) {
  return layout == HONE_NCHW ? array.is_packed_by({0, 1, 2, 3}) : array.is_packed_by({0, 2, 3, 1});
}

// With one channel or one pixel an array lies in both layouts, and only the strides of its short axes tell which was
// meant.
bool was_transposed_from_nhwc(const Array& array) {
  const auto size = [&](size_t axis) { return static_cast<ptrdiff_t>(array.sizes.at(axis)); };
  return array.strides[1] == 1 && array.strides[3] == size(1) && array.strides[2] == size(1) * size(3) &&
         size(1) * size(2) * size(3) > 1;
}

nb::object conv(Object images_given, Object weights_given, const Pair& stride, const Pair& padding,
                const Pair& dilation, size_t groups, Object bias_given, Word activation, Object out, double alpha,
                double beta, Object queue, Object wait_for) {
  Call call(queue, wait_for, is_any_layout);
  Array images = call.read(images_given, "images"), weights = call.read(weights_given, "weights");
  images.require_rank(4, 4);
  weights.require_rank(4, 4);
  if (weights.sizes[1] * groups != images.sizes[1])
    refuse_value("the images have {}, but the weights {} in each of {}", counted(images.sizes[1], "channel"),
                 weights.sizes[1], counted(groups, "group"));
  hone_windows windows{images.sizes[1]};
  std::array<size_t, 4> shape = {images.sizes[0], weights.sizes[0]};
  for (const size_t side : {0U, 1U}) {
    windows.image[side] = images.sizes.at(2 + side);
    windows.kernel[side] = weights.sizes.at(2 + side);
    windows.stride[side] = along(stride, side);
    windows.padding[side] = along(padding, side);
    windows.dilation[side] = along(dilation, side);
    if (windows.stride[side] == 0 || windows.dilation[side] == 0) refuse_value("stride and dilation are at least 1");
    const size_t room = windows.image[side] + 2 * windows.padding[side];
    const size_t reach = windows.dilation[side] * (windows.kernel[side] - 1) + 1;
    if (windows.kernel[side] == 0 || reach > room)
      refuse_value("the filters are empty or larger than the padded images");
    shape.at(2 + side) = (room - reach) / windows.stride[side] + 1;
  }

  if (!out.is_none()) Array(out, "out").require_shape(shape);
  const auto all_have = [&](hone_image_layout layout) {
    return has_layout(images, layout) && has_layout(weights, layout) &&
           (out.is_none() || has_layout(Array(out, "out"), layout));
  };
  const bool means_nhwc =
      all_have(HONE_NHWC) && (was_transposed_from_nhwc(images) || was_transposed_from_nhwc(weights));
  const hone_image_layout layout = all_have(HONE_NHWC) && (means_nhwc || !all_have(HONE_NCHW)) ? HONE_NHWC : HONE_NCHW;
  const Call::Suits suits = layout == HONE_NCHW ? is_packed_by_rows : is_any_layout;
  images = call.input_that(suits, images);
  weights = call.input_that(suits, weights);
  const bool makes_view = out.is_none() && layout == HONE_NHWC;
  const Array result = makes_view ? call.result(out, {shape[0], shape[2], shape[3], shape[1]})
                                  : call.output_that(suits, call.result(out, shape));

  hone_conv_description description{call.type(),
                                    layout,
                                    windows,
                                    shape[0],
                                    shape[1],
                                    groups,
                                    {images.buffer, images.offset},
                                    {weights.buffer, weights.offset},
                                    {result.buffer, result.offset},
                                    epilogue_of(call, out, alpha, beta, activation)};
  if (!bias_given.is_none()) {
    const Array bias = bias_for(call, bias_given, result);
    bias.require_shape({shape[1]});
    description.epilogue.bias_kind = HONE_BIAS_PER_FILTER;
    description.epilogue.bias = {bias.buffer, bias.offset};
  }
  if (result.size() > 0)
    call.submit([&](cl_command_queue on, cl_event* event) { return hone::conv(description, on, event); });
  return makes_view ? result.object.attr("transpose")(nb::make_tuple(0, 3, 1, 2)) : call.finish(result);
}

}  // namespace

void define_inference(nb::module_& m) {
  define(m, "matmul", "activation(alpha a @ b + beta out + bias). The real types may be mixed.", matmul, "a"_a, "b"_a,
         kKeywords, "bias"_a = nb::none(), "activation"_a = nb::none(), "dtype"_a = nb::none(), "math"_a = nb::none(),
         "out"_a = nb::none(), "alpha"_a = 1.0, "beta"_a = 0.0);
  define(m, "linear",
         "matmul(x, weights.T) for x of any shape. With a format such as Q4_K, the weights are rows of ggml's blocks.",
         linear, "x"_a, "weights"_a, kKeywords, "format"_a = nb::none(), "bias"_a = nb::none(),
         "activation"_a = nb::none(), "dtype"_a = nb::none(), "math"_a = nb::none(), "out"_a = nb::none(),
         "alpha"_a = 1.0, "beta"_a = 0.0);
  define(m, "conv", "A convolution as in torch.conv2d, with matmul's epilogue.", conv, "images"_a, "weights"_a,
         kKeywords, "stride"_a = 1, "padding"_a = 0, "dilation"_a = 1, "groups"_a = 1, "bias"_a = nb::none(),
         "activation"_a = nb::none(), "out"_a = nb::none(), "alpha"_a = 1.0, "beta"_a = 0.0);
}

}  // namespace hone::python
