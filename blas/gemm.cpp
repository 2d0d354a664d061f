// The C API of GEMM: turns the arguments into a column-major problem.
#include "blas/api.hpp"
#include "kernels/catalogue.hpp"
#include "kernels/gemm/routine.hpp"

namespace hone {
namespace {

namespace gemm = kernels::gemm;

struct GemmShape {
  hone_layout layout;
  hone_transpose transa, transb;
  size_t m, n, k, batch;
};

struct GemmMatrix {
  cl_mem buffer;
  size_t offset, ld, stride;
};

const Family& gemm_family() {
  static const Family& family = kernels::family_named("gemm");
  return family;
}

int64_t operation(int transpose, std::string_view name) {
  if (transpose < HONE_NO_TRANSPOSE || transpose > HONE_CONJUGATE_TRANSPOSE) {
    throw StatusError(HONE_INVALID_ARGUMENT, concat(name, " is ", transpose, ", not a hone_transpose"));
  }
  return transpose - HONE_NO_TRANSPOSE;
}

// A row-major product is the column-major product of the same matrices in the other order.
Problem column_major(Precision precision, const GemmShape& shape) {
  if (shape.layout != HONE_ROW_MAJOR && shape.layout != HONE_COLUMN_MAJOR) {
    throw StatusError(HONE_INVALID_ARGUMENT,
                      concat("layout is ", static_cast<int>(shape.layout), ", not a hone_layout"));
  }
  Problem problem{precision,
                  {operation(shape.transa, "transa"), operation(shape.transb, "transb"), checked(shape.m, "m"),
                   checked(shape.n, "n"), checked(shape.k, "k"), checked(shape.batch, "batch")}};
  if (shape.layout == HONE_ROW_MAJOR) {
    std::swap(problem[gemm::kTransA], problem[gemm::kTransB]);
    std::swap(problem[gemm::kM], problem[gemm::kN]);
  }
  return problem;
}

// Messages speak of the problem that the kernels see.
[[noreturn]] void explain_row_major(const StatusError& failure) {
  throw StatusError(failure.status(),
                    concat(failure.what(), " (in a row-major call, A and B, lda and ldb, and m and n trade names)"));
}

hone_status run_gemm(Precision precision, const GemmShape& shape, Scalars scalars, std::array<GemmMatrix, 3> matrices,
                     cl_command_queue queue, cl_event* event) {
  return guarded([&] {
    Problem problem = column_major(precision, shape);
    if (shape.layout == HONE_ROW_MAJOR) std::swap(matrices[0], matrices[1]);
    if (scalars.alpha == 0.0) problem[gemm::kK] = 0;
    Bindings bindings{{}, {}, scalars};
    for (size_t i = 0; i < matrices.size(); ++i) {
      bindings.buffers[i] = matrices[i].buffer;
      bindings.offsets[i] = checked(matrices[i].offset, "an offset");
      problem[gemm::kLda + i] = checked(matrices[i].ld, "a leading dimension");
      problem[gemm::kStrideA + i] = shape.batch > 1 ? checked(matrices[i].stride, "a stride") : 0;
      problem[gemm::kOffsetA + i] = bindings.offsets[i] % kOffsetPeriod;
    }
    Engine& engine = process_engine();
    try {
      engine.run(queue, gemm_family(), problem, bindings, event);
    } catch (const StatusError& failure) {
      if (shape.layout == HONE_ROW_MAJOR) explain_row_major(failure);
      throw;
    }
  });
}

Number number(double value) { return value; }
Number number(cl_float2 value) { return {value.s[0], value.s[1]}; }
Number number(cl_double2 value) { return {value.s[0], value.s[1]}; }

}  // namespace
}  // namespace hone

#define HONE_DEFINE_GEMM(letter, Scalar, precision)                                                                   \
  hone_status hone_##letter##gemm_strided_batched(                                                                    \
      hone_layout layout, hone_transpose transa, hone_transpose transb, size_t m, size_t n, size_t k, Scalar alpha,   \
      cl_mem a, size_t a_offset, size_t lda, size_t a_stride, cl_mem b, size_t b_offset, size_t ldb, size_t b_stride, \
      Scalar beta, cl_mem c, size_t c_offset, size_t ldc, size_t c_stride, size_t batch, cl_command_queue queue,      \
      cl_event* event) {                                                                                              \
    return hone::run_gemm(                                                                                            \
        hone::Precision::precision, {layout, transa, transb, m, n, k, batch},                                         \
        {hone::number(alpha), hone::number(beta)},                                                                    \
        {{{a, a_offset, lda, a_stride}, {b, b_offset, ldb, b_stride}, {c, c_offset, ldc, c_stride}}}, queue, event);  \
  }                                                                                                                   \
  hone_status hone_##letter##gemm(hone_layout layout, hone_transpose transa, hone_transpose transb, size_t m,         \
                                  size_t n, size_t k, Scalar alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem b,  \
                                  size_t b_offset, size_t ldb, Scalar beta, cl_mem c, size_t c_offset, size_t ldc,    \
                                  cl_command_queue queue, cl_event* event) {                                          \
    return hone_##letter##gemm_strided_batched(layout, transa, transb, m, n, k, alpha, a, a_offset, lda, 0, b,        \
                                               b_offset, ldb, 0, beta, c, c_offset, ldc, 0, 1, queue, event);         \
  }

HONE_DEFINE_GEMM(h, float, f16)
HONE_DEFINE_GEMM(b, float, bf16)
HONE_DEFINE_GEMM(s, float, f32)
HONE_DEFINE_GEMM(d, double, f64)
HONE_DEFINE_GEMM(c, cl_float2, c32)
HONE_DEFINE_GEMM(z, cl_double2, c64)

hone_status hone_gemm_kernel(hone_precision precision, hone_layout layout, hone_transpose transa, hone_transpose transb,
                             size_t m, size_t n, size_t k, size_t batch, cl_command_queue queue, char* text,
                             size_t size) {
  using namespace hone;
  return guarded([&] {
    const auto index = static_cast<size_t>(precision);
    if (index >= kPrecisions.size())
      throw StatusError(HONE_INVALID_ARGUMENT, concat("precision is ", index, ", not a hone_precision"));
    Problem problem = column_major(kPrecisions[index], {layout, transa, transb, m, n, k, batch});
    for (size_t field = gemm::kLda; field <= gemm::kOffsetC; ++field) problem[field] = Problem::kUnset;
    process_engine().kernel(queue, gemm_family(), problem, text, size);
  });
}
