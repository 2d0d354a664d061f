// The routines that pass over one matrix once.
#include "kernels/catalogue.hpp"
#include "kernels/gemv/family.hpp"
#include "library/routines.hpp"

namespace hone::blas {

void multiply_vector(Call& call, Operator op, Shape shape, Scalars scalars, const Matrix& a, const Vector& x,
                     const Vector& y) {
  using namespace kernels::gemv;
  static const Family& family = kernels::catalogue().named("gemv");
  if (scalars.alpha == 0.0 && scalars.beta == 1.0) shape.columns = 0;
  const Operation conjugating = op.transposed ? kConjugated : kOnlyConjugated;
  const Operation plain = op.transposed ? kTransposed : kAsIs;
  call.add(family,
           {{},
            {op.conjugated ? conjugating : plain, shape.rows, shape.columns, a.ld, x.increment, y.increment, phase(a),
             phase(x), phase(y)}},
           scalars, locations(a, x, y));
}

void gemv(Call& call, bool row_major, Transposition transa, Shape shape, Scalars scalars, const Matrix& a,
          const Vector& x, const Vector& y) {
  multiply_vector(call, Operator::of(transa, row_major), shape.transposed_if(row_major), scalars, a, x, y);
}

void ger(Call& call, bool row_major, kernels::ger::Operation operation, Shape shape, Number alpha, Vector x, Vector y,
         const Matrix& a) {
  using namespace kernels::ger;
  static const Family& family = kernels::catalogue().named("ger");
  shape = shape.transposed_if(row_major);
  if (row_major) std::swap(x, y);
  if (row_major && operation == kConjugateY) operation = kConjugateX;
  if (alpha == 0.0) shape.columns = 0;
  explaining_layout(row_major, [&] {
    call.add(family,
             {{}, {operation, shape.rows, shape.columns, a.ld, x.increment, y.increment, phase(x), phase(y), phase(a)}},
             {alpha}, locations(x, y, a));
  });
}

void omatcopy(Call& call, bool row_major, Transposition transa, Shape shape, Number alpha, const Matrix& a,
              const Matrix& b) {
  static const Family& family = kernels::catalogue().named("omatcopy");
  shape = shape.transposed_if(row_major);
  call.add(family, {{}, {static_cast<int64_t>(transa), shape.rows, shape.columns, a.ld, b.ld, phase(a), phase(b)}},
           {alpha}, locations(a, b));
}

}  // namespace hone::blas
