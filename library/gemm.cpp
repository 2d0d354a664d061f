#include "kernels/catalogue.hpp"
#include "library/routines.hpp"
#include "library/submission.hpp"

namespace hone::blas {
namespace {

Problem problem_of(const Call& call, const Product& p) {
  Problem problem{call.precision(),
                  {static_cast<int64_t>(p.transa), static_cast<int64_t>(p.transb), p.m, p.n, p.k, p.batch}};
  problem[kernels::gemm::kShortcut] = p.shortcut;
  problem[kernels::gemm::kMath] = call.math();
  return problem;
}

}  // namespace

const Family& product_family() {
  static const Family& family = kernels::catalogue().named("gemm");
  return family;
}

void multiply(Call& call, Product product, Scalars scalars, const Matrix& a, const Matrix& b, const Matrix& c) {
  using namespace kernels::gemm;
  if (scalars.alpha == 0.0) product.k = 0;
  if (product.k == 0) scalars.alpha = 0;
  if (product.k == 0 && scalars.beta == 1.0) product.batch = 0;
  Problem problem = problem_of(call, product);
  for (size_t i = 0; const Matrix* operand : {&a, &b, &c}) {
    problem[kLda + i] = operand->ld;
    problem[kStrideA + i] = product.batch > 1 ? operand->stride : 0;
    problem[kOffsetA + i++] = phase(*operand);
  }
  call.add(product_family(), problem, scalars, locations(a, b, c));
}

void gemm(Call& call, bool row_major, const Product& product, Scalars scalars, const Matrix& a, const Matrix& b,
          const Matrix& c) {
  explaining_layout(row_major, [&] {
    multiply(call, product.swapped_if(row_major), scalars, row_major ? b : a, row_major ? a : b, c);
  });
}

std::string_view gemm_kernel(Submission& call, bool row_major, const Product& product) {
  using namespace kernels::gemm;
  Problem problem = problem_of(call, product.swapped_if(row_major));
  for (size_t field = kLda; field <= kOffsetC; ++field) problem[field] = Problem::kUnset;
  return call.warm(product_family(), problem);
}

}  // namespace hone::blas
