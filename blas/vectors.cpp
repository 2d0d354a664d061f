#include "blas/routines.hpp"
#include "kernels/catalogue.hpp"

namespace hone::blas {

void update_vector(Call& call, kernels::axpy::Operation operation, int64_t n, Number alpha, const Vector& x,
                   const Vector& y) {
  using namespace kernels::axpy;
  static const Family& family = kernels::catalogue().named("axpy");
  if ((operation == kAxpy && alpha == 0.0) || (operation == kScal && (x.increment <= 0 || alpha == 1.0))) return;
  call.add(family, {{}, {operation, n, x.increment, y.increment, phase(x), phase(y)}}, {alpha}, locations(x, y));
}

void reduce(Call& call, kernels::dot::Operation operation, int64_t n, const Vector& x, const Vector& y,
            const Vector& result) {
  using namespace kernels::dot;
  static const Family& family = kernels::catalogue().named("dot");
  if (operation >= kAsum && x.increment <= 0) n = 0;
  const Problem problem{{}, {operation, n, x.increment, y.increment, phase(x), phase(y), 0}};
  if (operation <= kDotc) return call.add(family, problem, {}, locations(x, y, result));
  call.add(family, problem, {}, locations(x, result));
}

}  // namespace hone::blas
