// Routines on triangular matrices. A product is a GEMM that skips the zeros. A system is halved
// until its parts fit in one work-group, so that nearly all of its work is GEMM or GEMV.
#include <bit>

#include "library/routines.hpp"

namespace hone::blas {
namespace {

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
    Location lowest;
    steps::View view;
  };

  Substitution(Call& call, const Triangular& t, Operator op, Unknowns x, Update update)
      : call_(call),
        block_(steps::largest_substitution(call.device(), call.precision(), x.view.columns)),
        t_(t),
        op_(op),
        x_(x),
        update_(std::move(update)) {}

  void solve(Range range, Number alpha) {  // NOLINT(misc-no-recursion): the depth is the logarithm of the size
    if (range.size <= block_) return substitute(range, alpha);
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
    steps::View part = x_.view;
    part.rows = range.size;
    const int64_t before = part.down > 0 ? range.first : x_.view.rows - range.first - range.size;
    call_.add_step(steps::substitute({t_.stored(range.size), op_.transposed, op_.conjugated}, part), {alpha},
                   locations(t_.a.from(range.first, range.first),
                             Location{x_.lowest.buffer, x_.lowest.offset + before * std::abs(part.down)}));
  }

  Call& call_;
  int64_t block_;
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

  /// Checks the arguments, and does all that an empty B or alpha = 0 needs. False if nothing is left to do.
  bool begin(Call& call, std::string_view routine, Number alpha, const Matrix& b) const {
    call.require(
        std::array{bound(call, "A", t.a, t.stored(order())), bound(call, "B", b, shape, Operand::Access::in_place)});
    if (shape.empty()) return false;
    call.begin_steps(routine);
    if (alpha == 0.0) omatcopy(call, false, none, shape, 0.0, b, b);
    return alpha != 0.0;
  }

  bool left;
  Triangular t;
  Shape shape;
};

void solve_matrix(Call& call, const Sided& s, Number alpha, const Matrix& b) {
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
  const steps::View view =
      s.left ? steps::View{s.order(), s.shape.columns, 1, b.ld} : steps::View{s.order(), s.shape.rows, b.ld, 1};
  Substitution(call, s.t, Operator::of(s.t.trans, !s.left), {{b.buffer, b.offset}, view}, update)
      .solve({0, s.order()}, alpha);
}

void solve_vector(Call& call, const Triangular& t, Operator op, int64_t n, const Vector& x) {
  const auto part = [&](Range range) {
    const int64_t before = x.increment > 0 ? range.first : n - range.first - range.size;
    return Vector{x.buffer, x.offset + before * std::abs(x.increment), x.increment};
  };
  const auto update = [&](Range target, Range solved, const Matrix& block, Number beta) {
    multiply_vector(call, op, Shape{target.size, solved.size}.transposed_if(op.transposed), {-1.0, beta}, block,
                    part(solved), part(target));
  };
  Substitution(call, t, op, {{x.buffer, x.offset}, {n, 1, x.increment, 0}}, update).solve({0, n}, 1.0);
}

bool is_narrow(const Call& call) { return sum_precision(call.precision()) != call.precision(); }

// What is left to solve can be far larger than the solution, and its rounding errors grow, so 16 bits cannot hold it.
// `solve` gets copies of A and B in f32.
template <typename Solve>
void solve_widened(Call& call, Matrix a, int64_t order, const Location& b, const steps::View& of_b,
                   const Solve& solve) {
  const auto in_f32 = [&](const auto& action) {
    const InSumPrecision widened(call);
    return action();
  };
  const Matrix wide_a = in_f32([&] { return workspace_matrix(call, 0, {order, order}); });
  const Matrix wide_b = in_f32([&] { return workspace_matrix(call, 1, {of_b.rows, of_b.columns}); });
  call.add_step(steps::widen({order, order, 1, a.ld}, wide_a.ld), {}, locations(a, wide_a));
  call.add_step(steps::widen(of_b, wide_b.ld), {}, locations(b, wide_b));
  in_f32([&] { solve(wide_a, wide_b); });
  call.add_step(steps::narrow(of_b, wide_b.ld), {}, locations(b, wide_b));
}

}  // namespace

void trmm(Call& call, bool row_major, bool left, Triangular t, Shape shape, Number alpha, const Matrix& b) {
  using namespace kernels::gemm;
  const Sided s(row_major, left, t, shape);
  if (!s.begin(call, "trmm", alpha, b)) return;
  const Matrix full = workspace_matrix(call, 0, {s.order(), s.order()});
  const Matrix copy = workspace_matrix(call, 1, s.shape);
  call.add_step(steps::expand(s.t.stored(s.order()), full.ld), {}, locations(t.a, full));
  omatcopy(call, false, none, s.shape, 1.0, b, copy);
  const bool lower = s.t.lower == (t.trans == none);
  const auto [m, n] = s.shape;
  if (s.left) {
    multiply(call, {t.trans, none, m, n, m, 1, lower ? kLowerA : kUpperA}, {alpha, 0.0}, full, copy, b);
  } else {
    multiply(call, {none, t.trans, m, n, n, 1, lower ? kLowerB : kUpperB}, {alpha, 0.0}, copy, full, b);
  }
  // The zeros that were multiplied too have spread any NaN or infinity of B.
  const steps::TriangularFactor factor{{s.order(), full.ld, s.t.lower}, t.trans != none, t.trans == conjugate};
  call.add_step(steps::repair(factor, s.left, s.left ? n : m, copy.ld, b.ld), {alpha}, locations(full, copy, b));
}

void trsm(Call& call, bool row_major, bool left, Triangular t, Shape shape, Number alpha, const Matrix& b) {
  Sided s(row_major, left, t, shape);
  if (!s.begin(call, "trsm", alpha, b)) return;
  if (!is_narrow(call)) return solve_matrix(call, s, alpha, b);
  solve_widened(call, s.t.a, s.order(), {b.buffer, b.offset}, {s.shape.rows, s.shape.columns, 1, b.ld},
                [&](const Matrix& a, const Matrix& x) {
                  s.t.a = a;
                  solve_matrix(call, s, alpha, x);
                });
}

void trsv(Call& call, bool row_major, Triangular t, int64_t n, const Vector& x) {
  t.lower = t.lower != row_major;
  const BoundOperand triangle = bound(call, "A", t.a, t.stored(n));
  if (x.increment == 0) refuse("incx is 0");
  call.require(std::array{triangle, bound(call, "x", x, n, Operand::Access::in_place)});
  if (n == 0) return;

  call.begin_steps("trsv");
  const Operator op = Operator::of(t.trans, row_major);
  if (!is_narrow(call)) return solve_vector(call, t, op, n, x);
  solve_widened(call, t.a, n, {x.buffer, x.offset}, {n, 1, x.increment, 0}, [&](const Matrix& a, const Matrix& wide) {
    t.a = a;
    solve_vector(call, t, op, n, {wide.buffer, wide.offset});
  });
}

}  // namespace hone::blas
