#include "core/schedule.hpp"
#include "kernels/spec/reading/literals.hpp"
#include "kernels/spec/reading/reader.hpp"

namespace hone::spec {
namespace {

using Memory = KernelArgument::Memory;

constexpr std::string_view kArgumentKeys =
    "Name Type MemoryType Size TypeSize AccessType FillType FillValue DataSource RandomSeed "
    "Output ValidationMethod ValidationThreshold MemType";
constexpr std::string_view kAnswerKeys =
    "Name TargetName FillType FillValue DataSource RandomSeed ValidationMethod ValidationThreshold";

constexpr std::string_view kTypeNames =
    "bool int8 uint8 int16 uint16 int32 uint32 int64 uint64 half float double custom";
constexpr std::array kTypes = {ElementType::u8,  ElementType::i8,  ElementType::u8,  ElementType::i16, ElementType::u16,
                               ElementType::i32, ElementType::u32, ElementType::i64, ElementType::u64, ElementType::f16,
                               ElementType::f32, ElementType::f64, ElementType::u8};
constexpr double kMaxTypeBytes = 65'536;
// KTT's, for a method that names none.
constexpr double kUsualThreshold = 1e-4;

void read_type(const Section& entry, KernelArgument& argument) {
  std::string name = lower(trim(entry.text("Type")));
  for (const int64_t lanes : {2, 4, 8, 16}) {
    for (const std::string_view real : {"half", "float", "double"}) {
      if (name != formatted("{}{}", real, lanes)) continue;
      name = real;
      argument.lanes = lanes;
    }
  }
  const auto index = index_among(name, kTypeNames);
  if (!index)
    entry.fail("Type", "'{}' is not one of {}, or a vector such as float4", excerpt(name),
               join(split(kTypeNames), ", "));
  argument.type = kTypes.at(*index);
  const auto bytes = static_cast<double>(element_bytes(argument.type));
  if (name == "custom" || entry.has("TypeSize")) {
    const double size = entry.number("TypeSize");
    if (size < bytes || size > kMaxTypeBytes || std::fmod(size, bytes) != 0)
      entry.fail("TypeSize", "is not a multiple of {} up to {}", bytes, kMaxTypeBytes);
    argument.lanes = std::max(argument.lanes, static_cast<int64_t>(size / bytes));
  }
  if (argument.memory == Memory::scalar && bytes * static_cast<double>(argument.lanes) > sizeof Argument::bytes)
    entry.fail("Type", "a scalar can have at most {} bytes", sizeof Argument::bytes);
}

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
  argument.access = entry.has("AccessType")
                        ? static_cast<Operand::Access>(entry.choice("AccessType", "ReadOnly WriteOnly ReadWrite"))
                        : Operand::Access::in_place;
  argument.fill = fill_from(entry, reading, argument.type, argument.access != Operand::Access::write,
                            reading.spec.arguments.size());
  if (entry.has("Size") || !argument.fill.is_file()) argument.amount = entry.expression("Size", reading.names);
  if (argument.access == Operand::Access::read) return;
  argument.tolerance = {Tolerance::Method::scaled, rounding_allowance(argument.type)};
  read_tolerance(entry, argument.tolerance);
}

KernelArgument argument_from(const Section& entry, const Reading& reading) {
  const std::vector<KernelArgument>& earlier = reading.spec.arguments;
  KernelArgument argument{entry.has("Name") ? entry.text("Name") : formatted("Arguments[{}]", earlier.size())};
  if (std::ranges::count(earlier, argument.name, &KernelArgument::name) > 0)
    entry.fail("Name", "'{}' is already taken", excerpt(argument.name));
  if (index_among(entry.text("MemoryType"), "Image Sampler"))
    entry.fail("MemoryType", "Hone does not pass images or samplers");
  if (index_among(entry.text("MemoryType"), "Symbol")) entry.fail("MemoryType", "Symbol is CUDA's; OpenCL has none");
  argument.memory = static_cast<Memory>(entry.choice("MemoryType", "Scalar Vector Local"));
  argument.tolerance.method = Tolerance::Method::none;
  read_type(entry, argument);
  if (argument.memory == Memory::buffer) {
    read_buffer(entry, reading, argument);
    return argument;
  }
  if (argument.memory == Memory::scalar) argument.literal = scalar_literal(entry, reading, argument);
  if (argument.literal.empty()) {
    argument.amount = entry.expression(argument.memory == Memory::scalar ? "FillValue" : "Size", reading.names);
  }
  return argument;
}

bool is_marked_output(const Section& entry) { return entry.has("Output") && entry.number("Output") != 0; }

}  // namespace

void read_arguments(const Section& kernel, Reading& reading) {
  std::vector<KernelArgument>& arguments = reading.spec.arguments;
  const std::vector<Section> entries = kernel.sections("Arguments", kArgumentKeys, kMaxArguments);
  const bool marks_outputs = std::ranges::any_of(entries, is_marked_output);
  for (const Section& entry : entries) {
    KernelArgument& argument = arguments.emplace_back(argument_from(entry, reading));
    if (marks_outputs && !is_marked_output(entry)) argument.tolerance.method = Tolerance::Method::none;
  }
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
