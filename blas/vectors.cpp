#include "blas/routines.hpp"
#include "kernels/catalogue.hpp"

namespace hone::blas {

void update_vector(Submission& call, kernels::axpy::Operation operation, int64_t n, Number alpha, const Vector& x,
                   const Vector& y) {
  using namespace kernels::axpy;
  static const Family& family = kernels::family_named("axpy");
  if ((operation == kAxpy && alpha == 0.0) || (operation == kScal && x.increment <= 0)) return;
  call.run(family, {{}, {operation, n, x.increment, y.increment, phase(x), phase(y)}}, bound({alpha}, x, y));
}

void reduce(Submission& call, kernels::dot::Operation operation, int64_t n, const Vector& x, const Vector& y,
            const Vector& result) {
  using namespace kernels::dot;
  static const Family& family = kernels::family_named("dot");
  if (operation >= kAsum && x.increment <= 0) n = 0;
  call.run(family, {{}, {operation, n, x.increment, y.increment, phase(x), phase(y), 0}},
           operation <= kDotc ? bound({}, x, y, result) : bound({}, x, result));
}

}  // namespace hone::blas
