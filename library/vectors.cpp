#include "kernels/catalogue.hpp"
#include "library/routines.hpp"

namespace hone::blas {
namespace {

// Beside such a vector, a launch of its own costs little.
constexpr int64_t kLongVector = 1 << 20;

const Family& axpy_family() {
  static const Family& family = kernels::catalogue().named("axpy");
  return family;
}

Problem vector_update(kernels::axpy::Operation operation, int64_t n, const Vector& x, const Vector& y,
                      const Vector& z) {
  return {{}, {operation, 0, 0, 0, 0, n, x.increment, y.increment, phase(x), phase(y), z.increment, phase(z)}};
}

}  // namespace

void update_vector(Call& call, kernels::axpy::Operation operation, int64_t n, Number alpha, const Vector& x,
                   const Vector& y) {
  using namespace kernels::axpy;
  if ((operation == kAxpy && alpha == 0.0) || (operation == kScal && (x.increment <= 0 || alpha == 1.0))) return;
  // Of all that would be copied to one place, the last element stays.
  if (operation == kCopy && y.increment == 0 && n > 1) {
    const Vector last{x.buffer, x.offset + kernels::Strided{n, x.increment}.place(n - 1)};
    return update_vector(call, kCopy, 1, alpha, last, {y.buffer, y.offset});
  }
  call.add(axpy_family(), vector_update(operation, n, x, y, y), {alpha}, locations(x, y));
}

void update_vectors(Call& call, kernels::axpy::Operation operation, int64_t n, Scalars scalars, const Vector& x,
                    const Vector& y, const Vector& z) {
  const auto operands = locations(x, y, z);
  const Problem problem = vector_update(operation, n, x, y, z);
  call.add(axpy_family(), problem, scalars, std::span(operands).first(kernels::axpy::vector_count(problem)));
}

Ratio ratio_from(const hone_scalar* given) {
  if (given == nullptr) refuse("a scalar's description is NULL");
  return {{given->scale, given->imaginary_scale}, {given->numerator, given->denominator}};
}

void update_vectors(Call& call, kernels::axpy::Operation operation, int64_t n, const Ratio& alpha, const Ratio& beta,
                    const Vector& x, const Vector& y, const Vector& z) {
  using namespace kernels::axpy;
  if (!is_complex(call.precision()) && (alpha.scale.imag() != 0 || beta.scale.imag() != 0))
    refuse("a scalar has an imaginary part, but the vectors are real");
  if (operation == kScal && x.increment <= 0) return;
  Problem problem = vector_update(operation, n, x, y, z);
  std::array<Location, 7> operands = {{{x.buffer, x.offset}, {y.buffer, y.offset}, {z.buffer, z.offset}}};
  size_t count = vector_count(problem);
  for (size_t i = 0; i < kTerms.size(); ++i) {
    const hone_number& term = (i < 2 ? alpha : beta).terms.at(i % 2);
    if (term.buffer == nullptr) continue;
    problem[kTerms.at(i)] = term.is_real != 0 ? kReal : kElement;
    operands.at(count++) = {term.buffer, checked(term.offset, "an offset")};
  }
  call.add(axpy_family(), problem, {alpha.scale, beta.scale}, std::span(operands).first(count));
}

void find_rotation(Call& call, std::initializer_list<Vector> numbers) {
  const bool modified = numbers.size() == 5;
  std::vector<Location> operands;
  for (const Vector& each : numbers) operands.push_back({each.buffer, each.offset});
  call.begin_steps(modified ? "rotmg" : "rotg");
  call.add_step(steps::rotation(modified), {}, operands);
}

void axpy_batched(Call& call, int64_t n, std::span<const Scalars> scalars, const ListedVectors& x,
                  const ListedVectors& y) {
  if (n == 0 || scalars.empty()) return;
  if (y.increment == 0 && n > 1) refuse("incy is 0");
  call.begin_steps("axpy_batched");
  const auto member = [](const ListedVectors& listed, size_t i) {
    return vector(listed.buffer, listed.offsets[i], listed.increment);
  };
  std::vector<BoundOperand> all;
  for (size_t i = 0; i < scalars.size(); ++i) {
    all.push_back(bound(call, "x", member(x, i), n, Operand::Access::read));
    all.push_back(bound(call, "y", member(y, i), n, Operand::Access::write));
  }
  // A vector may be added to itself, but not to another of the batch as well.
  for (size_t i = 0; i < all.size(); i += 2) {
    if (x.buffer == y.buffer && x.increment == y.increment && all[i].operand.offset == all[i + 1].operand.offset)
      all[i].operand.extent = 0;
  }
  call.require(all);
  if (n >= kLongVector || scalars.size() == 1) {
    for (size_t i = 0; i < scalars.size(); ++i)
      update_vector(call, kernels::axpy::kAxpy, n, scalars[i].alpha, member(x, i), member(y, i));
    return;
  }
  const Precision of_sums = sum_precision(call.precision());
  const Spread of_x = spread_of(x.buffer, x.offsets.first(scalars.size()), kernels::Strided{n, x.increment}.extent());
  const Spread of_y = spread_of(y.buffer, y.offsets.first(scalars.size()), kernels::Strided{n, y.increment}.extent());
  std::vector<int64_t> firsts;
  std::vector<std::byte> alphas(scalars.size() * element_bytes(of_sums));
  for (size_t i = 0; i < scalars.size(); ++i) {
    encode(of_sums, scalars[i].alpha, &alphas[i * element_bytes(of_sums)]);
    firsts.push_back(member(x, i).offset - of_x.lowest.offset + kernels::Strided{n, x.increment}.place(0));
    firsts.push_back(member(y, i).offset - of_y.lowest.offset + kernels::Strided{n, y.increment}.place(0));
  }
  const std::array<Location, 4> operands = {
      {{call.upload(std::as_writable_bytes(std::span(firsts)))}, {call.upload(alphas)}, of_x.lowest, of_y.lowest}};
  call.add_step(steps::axpy_batch(n, std::ssize(scalars), {x.increment, of_x.extent}, {y.increment, of_y.extent}), {},
                operands);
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
