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
  call.add(axpy_family(), {{}, {operation, n, x.increment, y.increment, phase(x), phase(y)}}, {alpha}, locations(x, y));
}

void update_vectors(Call& call, kernels::axpy::Operation operation, int64_t n, Scalars scalars, const Vector& x,
                    const Vector& y, const Vector& z) {
  call.add(axpy_family(), {{}, {operation, n, x.increment, y.increment, phase(x), phase(y), z.increment, phase(z)}},
           scalars, locations(x, y, z));
}

void find_rotation(Call& call, std::initializer_list<Vector> numbers) {
  const bool modified = numbers.size() == 5;
  std::vector<BoundOperand> bounds;
  std::vector<Location> operands;
  for (const Vector& each : numbers) {
    bounds.push_back(
        bound(call, "a number of the rotation", each, operands.size() == 4 ? 5 : 1, Operand::Access::write));
    operands.push_back({each.buffer, each.offset});
  }
  call.require(bounds);
  call.add(call.begin_steps(modified ? "rotmg" : "rotg").rotation(modified), {}, operands);
}

void axpy_batched(Call& call, int64_t n, std::span<const Scalars> scalars, const ListedVectors& x,
                  const ListedVectors& y) {
  if (n == 0 || scalars.empty()) return;
  if (y.increment == 0 && n > 1) refuse("incy is 0");
  const kernels::steps::Steps steps = call.begin_steps("axpy_batched");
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
  std::vector<int64_t> firsts;
  std::vector<std::byte> alphas(scalars.size() * element_bytes(of_sums));
  for (size_t i = 0; i < scalars.size(); ++i) {
    encode(of_sums, scalars[i].alpha, &alphas[i * element_bytes(of_sums)]);
    for (const ListedVectors* listed : {&x, &y}) {
      const Vector each = member(*listed, i);
      firsts.push_back(each.offset + kernels::Strided{n, each.increment}.place(0));
    }
  }
  const std::array<Location, 4> operands = {
      {{call.upload(std::as_writable_bytes(std::span(firsts)))}, {call.upload(alphas)}, {x.buffer}, {y.buffer}}};
  call.add(steps.axpy_batch(n, std::ssize(scalars), x.increment, y.increment), {}, operands);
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
