#include <cmath>
#include "kernels/spec/reading/literals.hpp"
#include "kernels/spec/reading/reader.hpp"
#include "kernels/spec/reading/types.hpp"

namespace hone::spec {
namespace {

using Memory = KernelArgument::Memory;

constexpr std::string_view kArgumentKeys =
    "Name Type MemoryType Size TypeSize AccessType FillType FillValue DataSource RandomSeed "
    "Output ValidationMethod ValidationThreshold MemType Lanes Fields Normalized Addressing Filter";
constexpr std::string_view kAnswerKeys =
    "Name TargetName FillType FillValue DataSource RandomSeed ValidationMethod ValidationThreshold";

// KTT's, for a method that names none.
constexpr double kUsualThreshold = 1e-4;

Fill::Kind fill_kind(const Section& entry, const Reading& reading, bool is_read) {
  using enum Fill::Kind;
  const Fill::Kind random = reading.is_kernel_tuners ? normal : uniform;
  const bool names_npy = entry.has("DataSource") && lower(plain_text(entry.at("DataSource"))).ends_with(".npy");
  if (!entry.has("FillType")) {
    if (entry.has("DataSource") && !names_npy) entry.fail("FillType", "is missing");
    return names_npy ? npy_file : is_read && !entry.has("FillValue") ? random : constant;
  }
  const std::array kinds = {constant, random, generator, names_npy ? npy_file : raw_file, npy_file};
  if (index_among(entry.text("FillType"), "Script BinaryHDF"))
    entry.fail("FillType", "Hone does not read {}. Save the data as .npy, and give Npy", entry.text("FillType"));
  return kinds.at(entry.choice("FillType", "Constant Random Generator BinaryRaw Npy"));
}

// `number` makes each random buffer differ from the others.
Fill fill_from(const Section& entry, const Reading& reading, ElementType type, bool is_read, size_t number) {
  Fill fill{fill_kind(entry, reading, is_read)};
  const bool is_integer = !precision_of(type);
  if (fill.kind == Fill::Kind::normal && is_integer) fill.kind = Fill::Kind::uniform;
  const double usual = fill.kind == Fill::Kind::constant ? 0 : is_integer ? 100 : 1;
  if (fill.kind == Fill::Kind::constant) fill.literal = special_value(entry, type);
  fill.value = entry.has("FillValue") && fill.literal.empty() ? entry.number("FillValue") : usual;
  if (!can_hold(type, std::floor(fill.value))) entry.fail("FillValue", "is outside the range of its type");
  fill.seed = entry.has("RandomSeed") ? stable_hash(number_text(entry.number("RandomSeed"))) : number;
  fill.place = entry.place("DataSource");
  if (fill.is_file()) fill.file = reading.path_of(entry.text("DataSource"));
  if (fill.kind == Fill::Kind::generator) {
    Names names = reading.names;
    names["i"] = slot_term(reading.spec.index_slot());
    fill.generator = entry.expression("DataSource", names);
  }
  return fill;
}

void read_tolerance(const Section& entry, Tolerance& tolerance) {
  if (entry.has("ValidationMethod")) {
    using enum Tolerance::Method;
    constexpr std::array kMethods = {summed, absolute, relative, none, all_close};
    constexpr std::string_view kNames =
        "AbsoluteDifference SideBySideComparison SideBySideRelativeComparison None AllClose";
    tolerance = {kMethods.at(entry.choice("ValidationMethod", kNames)), kUsualThreshold};
  } else if (entry.has("ValidationThreshold")) {
    tolerance.method = Tolerance::Method::absolute;
  }
  if (entry.has("ValidationThreshold")) tolerance.threshold = entry.number("ValidationThreshold");
  if (tolerance.threshold < 0) entry.fail("ValidationThreshold", "is below 0");
}

void read_buffer(const Section& entry, const Reading& reading, KernelArgument& argument) {
  // In the order of Operand::Access.
  const bool is_input = argument.image || argument.symbol == KernelArgument::Symbol::only;
  argument.access = is_input ? Operand::Access::read : Operand::Access::in_place;
  if (entry.has("AccessType"))
    argument.access = static_cast<Operand::Access>(entry.choice("AccessType", "ReadOnly WriteOnly ReadWrite"));
  if (argument.symbol == KernelArgument::Symbol::only && argument.access != Operand::Access::read)
    entry.fail("AccessType", "a Symbol is ReadOnly");
  argument.fill = fill_from(entry, reading, argument.type, argument.access != Operand::Access::write,
                            reading.spec.arguments.size());
  if (!argument.image && (entry.has("Size") || !argument.fill.is_file()))
    argument.amount = entry.expression("Size", reading.names);
  if (argument.access == Operand::Access::read) return;
  argument.tolerance = {Tolerance::Method::scaled, rounding_allowance(argument.type)};
  read_tolerance(entry, argument.tolerance);
}

bool is_set(const Section& entry, std::string_view key) { return entry.has(key) && entry.number(key) != 0; }

void read_image(const Section& entry, const Reading& reading, KernelArgument& argument) {
  const std::vector<std::string> sides = entry.texts("Size");
  if (sides.empty() || sides.size() > 3) entry.fail("Size", "is not one, two or three sides of an image");
  Image& image = argument.image.emplace(Image{{}, is_set(entry, "Normalized")});
  for (const std::string& side : sides) image.sides.emplace_back(side, reading.names, entry.place("Size"));
  argument.amount.emplace(formatted("ceil({})", join(sides, ") * ceil(")), reading.names, entry.place("Size"));
  if (argument.lanes > 4 || element_bytes(argument.type) > 4)
    entry.fail("Type", "a texel has one, two or four values of up to 32 bits");
  if (image.is_normalized && (precision_of(argument.type) || element_bytes(argument.type) > 2))
    entry.fail("Normalized", "is only for integers of 8 or 16 bits");
}

Sampler sampler_from(const Section& entry) {
  Sampler sampler{.has_normalized_coordinates = is_set(entry, "Normalized"),
                  .is_linear = entry.has("Filter") && entry.choice("Filter", "Nearest Linear") == 1};
  if (entry.has("Addressing"))
    sampler.addressing =
        static_cast<Sampler::Addressing>(entry.choice("Addressing", "None ClampToEdge Clamp Repeat MirroredRepeat"));
  if (sampler.addressing >= Sampler::Addressing::repeat && !sampler.has_normalized_coordinates)
    entry.fail("Addressing", "repeats only with Normalized coordinates");
  return sampler;
}

KernelArgument argument_from(const Section& entry, const Reading& reading) {
  const std::vector<KernelArgument>& earlier = reading.spec.arguments;
  KernelArgument argument{entry.has("Name") ? entry.text("Name") : formatted("Arguments[{}]", earlier.size())};
  if (std::ranges::count(earlier, argument.name, &KernelArgument::name) > 0)
    entry.fail("Name", "'{}' is already taken", excerpt(argument.name));
  enum Kind : uint8_t { scalar, vector, local, sampler, image, symbol };
  const size_t kind = entry.choice("MemoryType", "Scalar Vector Local Sampler Image Symbol");
  const bool is_cuda = reading.spec.language == Language::cuda;
  if (kind == symbol && !is_cuda) entry.fail("MemoryType", "Symbol is CUDA's; OpenCL has none");
  if ((kind == sampler || kind == image) && is_cuda)
    entry.fail("MemoryType", "Hone passes no textures to CUDA kernels");
  argument.memory = kind >= image ? Memory::buffer : static_cast<Memory>(kind);
  argument.tolerance.method = Tolerance::Method::none;
  if (kind == sampler) {
    argument.sampler = sampler_from(entry);
    return argument;
  }
  read_type(entry, reading, argument);
  if (kind == image) read_image(entry, reading, argument);
  if (kind == symbol) argument.symbol = KernelArgument::Symbol::only;
  // Kernel Tuner passes such a buffer too.
  if (kind == vector && is_cuda && entry.has("MemType") && same_ignoring_case(entry.text("MemType"), "Constant"))
    argument.symbol = KernelArgument::Symbol::also;
  if (argument.memory == Memory::buffer) read_buffer(entry, reading, argument);
  if (kind == scalar) read_scalar(entry, reading, argument);
  if (kind == local) argument.amount = entry.expression("Size", reading.names);
  return argument;
}

// CUDA's dynamic shared memory, as a last argument.
void add_shared_memory(const Section& kernel, Reading& reading) {
  if (reading.spec.language != Language::cuda || !kernel.has("SharedMemory") || kernel.at("SharedMemory") == 0) return;
  if (reading.spec.arguments.size() == kMaxArguments)
    kernel.fail("SharedMemory", "would be one more than the limit of {} arguments", kMaxArguments);
  reading.spec.arguments.push_back({.name = "SharedMemory",
                                    .memory = Memory::local,
                                    .type = ElementType::u8,
                                    .amount = kernel.expression("SharedMemory", reading.names),
                                    .tolerance = {Tolerance::Method::none}});
}

bool is_marked_output(const Section& entry) { return is_set(entry, "Output"); }

}  // namespace

void read_arguments(const Section& kernel, Reading& reading) {
  std::vector<KernelArgument>& arguments = reading.spec.arguments;
  const std::vector<Section> entries = kernel.sections("Arguments", kArgumentKeys, kMaxArguments);
  const bool marks_outputs = std::ranges::any_of(entries, is_marked_output);
  for (const Section& entry : entries) {
    KernelArgument& argument = arguments.emplace_back(argument_from(entry, reading));
    if (marks_outputs && !is_marked_output(entry)) argument.tolerance.method = Tolerance::Method::none;
  }
  add_shared_memory(kernel, reading);
  for (const Section& entry : kernel.sections("ReferenceArguments", kAnswerKeys, kMaxArguments)) {
    const auto target = std::ranges::find(arguments, entry.text("TargetName"), &KernelArgument::name);
    if (target == arguments.end() || target->access == Operand::Access::read)
      entry.fail("TargetName", "'{}' is not a buffer that the kernel may write", excerpt(entry.text("TargetName")));
    if (target->answer) entry.fail("TargetName", "'{}' already has an answer", excerpt(target->name));
    target->answer = fill_from(entry, reading, target->type, false, kMaxArguments);
    if (!target->is_checked()) target->tolerance = {Tolerance::Method::scaled, rounding_allowance(target->type)};
    read_tolerance(entry, target->tolerance);
  }
}

void choose_checked_outputs(Spec& spec) {
  const bool has_answers =
      std::ranges::any_of(spec.arguments, [](const KernelArgument& argument) { return argument.answer.has_value(); });
  for (size_t i = 0; i < spec.arguments.size(); ++i) {
    const auto takes_it = [&](const KernelLaunch& launch) { return std::ranges::count(launch.arguments, i) > 0; };
    const bool is_computed = spec.reference ? std::ranges::any_of(spec.reference->launches, takes_it) : !has_answers;
    if (!spec.arguments[i].answer && !is_computed) spec.arguments[i].tolerance.method = Tolerance::Method::none;
  }
}

}  // namespace hone::spec
