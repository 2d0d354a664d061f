// Routines on triangular matrices. A product is a GEMM that skips the zeros. A system is halved
// until its parts fit in one work-group, so that nearly all of its work is GEMM or GEMV.
#include <bit>

#include "library/routines.hpp"

namespace hone::blas {
namespace {

using kernels::steps::Steps;
using kernels::steps::Strides;
using enum Transposition;

struct Range {
  int64_t first, size;
};

// Solves op(A) X = alpha B in place, where X and B are a strided view of a buffer.
class Substitution {
 public:
  /// Computes B[target] = beta B[target] - op(A)[target, solved] X[solved], given that block of A as it is stored.
  using Update = std::function<void(Range target, Range solved, const Matrix& block, Number beta)>;
  struct Unknowns {
    cl_mem buffer;
    int64_t offset;
    Strides strides;
    int64_t columns;
  };

  Substitution(Call& call, const Steps& steps, const Triangular& t, Operator op, Unknowns x, Update update)
      : call_(call), steps_(steps), t_(t), op_(op), x_(x), update_(std::move(update)) {}

  void solve(Range range, Number alpha) {  // NOLINT(misc-no-recursion): the depth is the logarithm of the size
    if (range.size <= steps_.block(x_.columns)) return substitute(range, alpha);
    const auto half = static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(range.size - 1)));
    Range solved{range.first, half};
    Range rest{range.first + half, range.size - half};
    if (!forward()) std::swap(solved, rest);
    solve(solved, alpha);
    update_(rest, solved, op_.transposed ? t_.a.from(solved.first, rest.first) : t_.a.from(rest.first, solved.first),
            alpha);
    solve(rest, 1.0);
  }

 private:
  [[nodiscard]] bool forward() const { return t_.lower != op_.transposed; }

  void substitute(Range range, Number alpha) {
    const int64_t sign = forward() ? 1 : -1;
    const int64_t start = forward() ? range.first : range.first + range.size - 1;
    const Strides a = op_.transposed ? Strides{sign * t_.a.ld, sign} : Strides{sign, sign * t_.a.ld};
    const Strides b = {sign * x_.strides.down, x_.strides.across};
    call_.add(steps_.substitute({range.size, x_.columns, a, b, op_.conjugated, t_.unit_diagonal}), {alpha},
              locations(t_.a.from(start, start), Vector{x_.buffer, x_.offset + start * x_.strides.down}));
  }

  Call& call_;
  Steps steps_;
  Triangular t_;
  Operator op_;
  Unknowns x_;
  Update update_;
};

// The column-major form of a call of trmm or trsm.
struct Sided {
  Sided(bool row_major, bool on_left, Triangular triangular, Shape of_b)
      : left(on_left != row_major), t(triangular), shape(of_b.transposed_if(row_major)) {
    t.lower = t.lower != row_major;
  }

  [[nodiscard]] int64_t order() const { return left ? shape.rows : shape.columns; }

  /// Checks the arguments, and does all that an empty B or alpha = 0 needs. Empty if nothing is left to do.
  std::optional<Steps> begin(Call& call, std::string_view routine, Number alpha, const Matrix& b) const {
    call.require(
        std::array{bound(call, "A", t.a, t.stored(order())), bound(call, "B", b, shape, Operand::Access::in_place)});
    if (shape.empty()) return std::nullopt;
    const Steps steps = call.begin_steps(routine);
    if (alpha != 0.0) return steps;
    omatcopy(call, false, none, shape, 0.0, b, b);
    return std::nullopt;
  }

  bool left;
  Triangular t;
  Shape shape;
};

void solve_matrix(Call& call, const Steps& steps, const Sided& s, Number alpha, const Matrix& b) {
  const auto update = [&](Range target, Range solved, const Matrix& block, Number beta) {
    if (s.left) {
      multiply(call, {s.t.trans, none, target.size, s.shape.columns, solved.size}, {-1.0, beta}, block,
               b.from(solved.first, 0), b.from(target.first, 0));
    } else {
      multiply(call, {none, s.t.trans, s.shape.rows, target.size, solved.size}, {-1.0, beta}, b.from(0, solved.first),
               block, b.from(0, target.first));
    }
  };
  // X op(A) = B is the same system as the transposes make, with A on the left.
  const Substitution::Unknowns x = {b.buffer, b.offset, s.left ? Strides{1, b.ld} : Strides{b.ld, 1},
                                    s.left ? s.shape.columns : s.shape.rows};
  Substitution(call, steps, s.t, Operator::of(s.t.trans, !s.left), x, update).solve({0, s.order()}, alpha);
}

void solve_vector(Call& call, const Steps& steps, const Triangular& t, Operator op, int64_t n, const Vector& x) {
  const auto part = [&](Range range) {
    const int64_t before = x.increment > 0 ? range.first : n - range.first - range.size;
    return Vector{x.buffer, x.offset + before * std::abs(x.increment), x.increment};
  };
  const auto update = [&](Range target, Range solved, const Matrix& block, Number beta) {
    multiply_vector(call, op, Shape{target.size, solved.size}.transposed_if(op.transposed), {-1.0, beta}, block,
                    part(solved), part(target));
  };
  Substitution(call, steps, t, op, {x.buffer, part({0, 1}).offset, {x.increment, INT32_MAX}, 1}, update)
      .solve({0, n}, 1.0);
}

bool is_narrow(const Call& call) { return sum_precision(call.precision()) != call.precision(); }

// What is left to solve can be far larger than the solution, and its rounding errors grow, so 16 bits cannot hold it.
// `solve` gets copies of A and B in f32.
template <typename Solve>
void solve_widened(Call& call, const Steps& steps, std::string_view routine, Matrix a, int64_t order, const Location& b,
                   const kernels::steps::View& of_b, const Solve& solve) {
  const InSumPrecision widened(call);
  const Matrix wide_a = workspace_matrix(call, 0, {order, order});
  const Matrix wide_b = workspace_matrix(call, 1, {of_b.rows, of_b.columns});
  call.add(steps.widen({order, order, {1, a.ld}}, wide_a.ld), {}, locations(a, wide_a));
  call.add(steps.widen(of_b, wide_b.ld), {}, locations(b, wide_b));
  solve(call.begin_steps(routine), wide_a, wide_b);
  call.add(steps.narrow(of_b, wide_b.ld), {}, locations(b, wide_b));
}

}  // namespace

void trmm(Call& call, bool row_major, bool left, Triangular t, Shape shape, Number alpha, const Matrix& b) {
  using namespace kernels::gemm;
  const Sided s(row_major, left, t, shape);
  const auto steps = s.begin(call, "trmm", alpha, b);
  if (!steps) return;
  const Matrix full = workspace_matrix(call, 0, {s.order(), s.order()});
  const Matrix copy = workspace_matrix(call, 1, s.shape);
  call.add(steps->expand(s.t.stored(s.order()), full.ld), {}, locations(t.a, full));
  omatcopy(call, false, none, s.shape, 1.0, b, copy);
  const bool lower = s.t.lower == (t.trans == none);
  const auto [m, n] = s.shape;
  if (s.left) {
    multiply(call, {t.trans, none, m, n, m, 1, lower ? kLowerA : kUpperA}, {alpha, 0.0}, full, copy, b);
  } else {
    multiply(call, {none, t.trans, m, n, n, 1, lower ? kLowerB : kUpperB}, {alpha, 0.0}, copy, full, b);
  }
  // The zeros that were multiplied too have spread any NaN or infinity of B.
  const Strides of_a = t.trans == none ? Strides{1, full.ld} : Strides{full.ld, 1};
  call.add(steps->repair({m, n, s.left, lower, t.trans == conjugate, of_a, copy.ld, b.ld}), {alpha},
           locations(full, copy, b));
}

void trsm(Call& call, bool row_major, bool left, Triangular t, Shape shape, Number alpha, const Matrix& b) {
  Sided s(row_major, left, t, shape);
  const auto steps = s.begin(call, "trsm", alpha, b);
  if (!steps) return;
  if (!is_narrow(call)) return solve_matrix(call, *steps, s, alpha, b);
  solve_widened(call, *steps, "trsm", s.t.a, s.order(), {b.buffer, b.offset},
                {s.shape.rows, s.shape.columns, {1, b.ld}},
                [&](const Steps& wide_steps, const Matrix& a, const Matrix& x) {
                  s.t.a = a;
                  solve_matrix(call, wide_steps, s, alpha, x);
                });
}

void trsv(Call& call, bool row_major, Triangular t, int64_t n, const Vector& x) {
  t.lower = t.lower != row_major;
  const BoundOperand triangle = bound(call, "A", t.a, t.stored(n));
  if (x.increment == 0) refuse("incx is 0");
  call.require(std::array{triangle, bound(call, "x", x, n, Operand::Access::in_place)});
  if (n == 0) return;

  const Steps steps = call.begin_steps("trsv");
  const Operator op = Operator::of(t.trans, row_major);
  if (!is_narrow(call)) return solve_vector(call, steps, t, op, n, x);
  const Location first{x.buffer, x.offset + kernels::Strided{n, x.increment}.place(0)};
  solve_widened(call, steps, "trsv", t.a, n, first, {n, 1, {x.increment, 0}},
                [&](const Steps& wide_steps, const Matrix& a, const Matrix& wide) {
                  t.a = a;
                  solve_vector(call, wide_steps, t, op, n, {wide.buffer, wide.offset});
                });
}

}  // namespace hone::blas
