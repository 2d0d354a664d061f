#include "kernels/spec/data.hpp"

#include <cmath>
#include <cstring>
#include <fstream>

#include "core/error.hpp"
#include "kernels/spec/defaults.hpp"
#include "kernels/spec/invocation.hpp"
#include "kernels/spec/npy.hpp"

namespace hone::spec {
namespace {

// Random data repeats after this many elements, a prime.
constexpr size_t kRandomPeriod = 1'000'003;
constexpr uint64_t kMaxDataBytes = uint64_t{64} << 30U;

Scope scope_of_lists(const Spec& spec, const Problem& problem) {
  Scope scope = scope_of(spec, {}, problem);
  for (size_t i = 0; i < spec.parameters.size(); ++i) scope[i] = Value(spec.parameters[i].values);
  return scope;
}

ArrayLayout layout_of(const Spec& spec, const Fill& fill, ElementType type, const Problem& problem) {
  const Path file = file_for(spec, fill, problem);
  return located(fill.place, [&] {
    std::error_code failure;
    const size_t bytes = file_size(file, failure);
    if (failure) throw Error("{}: cannot be read: {}", utf8(file), failure.message());
    if (bytes > kMaxDataBytes) throw Error("{}: is larger than the limit of {} GiB", utf8(file), kMaxDataBytes >> 30U);
    const ArrayLayout layout = fill.kind == Fill::Kind::npy_file
                                   ? npy_layout(file)
                                   : ArrayLayout{type, 0, static_cast<int64_t>(bytes / element_bytes(type))};
    if (layout.count <= 0) throw Error("{}: has no elements", utf8(file));
    if (layout.offset > bytes || std::cmp_greater(layout.count, (bytes - layout.offset) / element_bytes(layout.type)))
      throw Error("{}: is cut off", utf8(file));
    return layout;
  });
}

void read_elements(const Spec& spec, const Fill& fill, ElementType type, const Problem& problem,
                   std::span<std::byte> elements) {
  const ArrayLayout layout = layout_of(spec, fill, type, problem);
  std::ifstream file(file_for(spec, fill, problem), std::ios::binary);
  const auto read_into = [&](std::span<std::byte> bytes) {
    if (!file.seekg(static_cast<std::streamoff>(layout.offset))
             .read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes)))
      throw Error("{}: the file cannot be read, or has become shorter", fill.place);
  };
  if (layout.type == type) return read_into(elements);
  const size_t count = elements.size() / element_bytes(type);
  std::vector<std::byte> stored(count * element_bytes(layout.type));
  read_into(stored);
  for (size_t i = 0; i < count; ++i) {
    const double value = decode(layout.type, &stored[i * element_bytes(layout.type)]).real();
    if (!precision_of(type) && std::abs(value) >= kExactIntegers)
      throw Error("{}: element {} is too large to convert exactly. Save the file in the argument's type", fill.place,
                  i);
    if (!can_hold(type, value))
      throw Error("{}: element {} is {}, which its argument cannot hold", fill.place, i, value);
    encode(type, value, &elements[i * element_bytes(type)]);
  }
}

void generate_elements(const Spec& spec, const Expression& generator, ElementType type, const Problem& problem,
                       std::span<std::byte> elements) {
  Scope scope = scope_of_lists(spec, problem);
  const size_t bytes = element_bytes(type);
  for (size_t i = 0; i < elements.size() / bytes; ++i) {
    scope[spec.index_slot()] = Value(static_cast<int64_t>(i));
    const double value = generator.number(scope);
    if (const bool is_wide = bytes == sizeof(int64_t) && !precision_of(type);
        is_wide && std::abs(value) >= kExactIntegers) {
      const int64_t exact = generator.value(scope).integer();
      if (exact < 0 && type == ElementType::u64) generator.fail(formatted("the result {} is below 0", exact));
      std::memcpy(&elements[i * bytes], &exact, bytes);
      continue;
    }
    if (!can_hold(type, std::trunc(value)))
      generator.fail(formatted("the result {} does not fit the argument's type", value));
    encode(type, value, &elements[i * bytes]);
  }
}

void draw_elements(const Fill& fill, ElementType type, std::span<std::byte> elements) {
  const size_t bytes = element_bytes(type);
  const size_t period = std::min(elements.size(), bytes * (fill.kind == Fill::Kind::constant ? 1 : kRandomPeriod));
  Random random(fill.seed);
  std::normal_distribution<double> normal;
  for (size_t at = 0; at < period; at += bytes) {
    const double value = fill.kind == Fill::Kind::constant ? fill.value
                         : fill.kind == Fill::Kind::normal
                             ? normal(random)
                             : fill.value * 0x1p-53 * static_cast<double>(random() >> 11U);
    encode(type, value, &elements[at]);
    std::ranges::copy(std::as_bytes(std::span(fill.literal)), &elements[at]);
  }
  for (size_t filled = period; filled < elements.size(); filled *= 2)
    std::copy_n(elements.begin(), std::min(filled, elements.size() - filled), &elements[filled]);
}

void check_fill(const Spec& spec, const KernelArgument& argument, const Fill& fill, const Problem& problem) {
  const int64_t count = element_count(spec, argument, problem);
  if (fill.is_file()) {
    if (const int64_t stored = layout_of(spec, fill, argument.type, problem).count; stored != count)
      throw Error("{}: {} has {} elements, and '{}' has {}", fill.place, utf8(file_for(spec, fill, problem)), stored,
                  excerpt(argument.name), count);
    return;
  }
  std::array<std::byte, sizeof(Number)> first{};
  fill_elements(spec, fill, argument.type, problem, std::span(first).first(element_bytes(argument.type)));
}

}  // namespace

Path file_for(const Spec& spec, const Fill& fill, const Problem& problem) {
  std::string path = utf8(fill.file);
  for (size_t i = 0; i < spec.sizes.size(); ++i) {
    const std::string mark = formatted("{{{}}}", spec.sizes[i].name);
    for (size_t at = 0; (at = path.find(mark)) != std::string::npos;)
      path.replace(at, mark.size(), formatted("{}", problem[i]));
  }
  return path_from_utf8(path);
}

int64_t element_count(const Spec& spec, const KernelArgument& argument, const Problem& problem) {
  if (!argument.amount) return layout_of(spec, argument.fill, argument.type, problem).count;
  try {
    return argument.lanes * argument.amount->count(scope_of_lists(spec, problem), 1);
  } catch (const Error& failure) {
    if ((argument.amount->term()->slots << (kMaxSlots - spec.parameters.size())).none()) throw;
    throw Error("{}. All configurations share a buffer, so here a parameter is the list of its values, as in max(TILE)",
                failure.what());
  }
}

std::array<size_t, 3> image_sides(const Spec& spec, const Image& image, const Problem& problem) {
  std::array<size_t, 3> sides = {1, 1, 1};
  for (size_t i = 0; i < image.sides.size(); ++i) sides.at(i) = image.sides[i].count(scope_of_lists(spec, problem), 1);
  return sides;
}

void fill_elements(const Spec& spec, const Fill& fill, ElementType type, const Problem& problem,
                   std::span<std::byte> elements) {
  if (fill.is_file()) return read_elements(spec, fill, type, problem, elements);
  if (fill.generator) return generate_elements(spec, *fill.generator, type, problem, elements);
  draw_elements(fill, type, elements);
}

void check_problem(const Spec& spec, const Problem& problem) {
  const bool needs_output = spec.language != Language::runner && !spec.is_unchecked;
  if (needs_output && std::ranges::none_of(spec.arguments, &KernelArgument::is_checked))
    throw Error("{}: KernelSpecification.Arguments: has no output to check, so a wrong kernel could win",
                utf8(spec.file));
  const Scope scope = scope_of(spec, default_point(spec, problem), problem);
  if (spec.reference) invocation_of(spec, *spec.reference, scope);
  for (const auto* cost : {&spec.flops, &spec.bytes}) {
    if (*cost && (*cost)->number(scope) < 0) (*cost)->fail("the result is below 0");
  }
  for (const KernelArgument& argument : spec.arguments) {
    if (argument.memory != KernelArgument::Memory::buffer) continue;
    check_fill(spec, argument, argument.fill, problem);
    if (argument.answer) check_fill(spec, argument, *argument.answer, problem);
  }
}

}  // namespace hone::spec
