#include "tuner/spec/signature.hpp"

#include <algorithm>

namespace hone::spec {
namespace {

using Memory = KernelArgument::Memory;

struct Declared {
  std::string name, type;
  Memory memory;
};

// Empty if the driver does not say.
std::optional<Declared> declared(const cl::Kernel& kernel, cl_uint index) {
  Declared found;
  cl_kernel_arg_address_qualifier space = 0;
  if (kernel.getArgInfo(index, CL_KERNEL_ARG_TYPE_NAME, &found.type) != CL_SUCCESS ||
      kernel.getArgInfo(index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, &space) != CL_SUCCESS)
    return std::nullopt;
  kernel.getArgInfo(index, CL_KERNEL_ARG_NAME, &found.name);
  for (std::string* text : {&found.name, &found.type}) text->resize(std::min(text->find('\0'), text->size()));
  found.memory = space == CL_KERNEL_ARG_ADDRESS_PRIVATE ? Memory::scalar
                 : space == CL_KERNEL_ARG_ADDRESS_LOCAL ? Memory::local
                                                        : Memory::buffer;
  return found;
}

// Of a built-in type, a vector of it or a pointer to either. The sign makes no difference to the bytes.
std::optional<ElementType> element_type(std::string_view type) {
  using enum ElementType;
  static const std::map<std::string_view, ElementType> kKnown = {
      {"char", i8}, {"short", i16}, {"int", i32}, {"long", i64}, {"half", f16}, {"float", f32}, {"double", f64}};
  if (type.starts_with('u')) type.remove_prefix(type.starts_with("unsigned ") ? type.find(' ') + 1 : 1);
  const auto known = kKnown.find(type.substr(0, type.find_last_not_of("0123456789* ") + 1));
  return known != kKnown.end() ? std::optional(known->second) : std::nullopt;
}

// Empty if the argument suits the declaration, as far as that shows.
std::string mismatch(const Declared& wanted, const KernelArgument& given) {
  if (given.image) {
    constexpr std::array kImages = {"image1d_buffer_t", "image2d_t", "image3d_t"};
    const std::string_view type = kImages.at(given.image->sides.size() - 1);
    return contains(wanted.type, type) ? "" : formatted("the spec's is an {}", type);
  }
  constexpr std::array kMemories = {"a Scalar", "a Vector", "Local", "a Sampler"};
  const bool is_image = contains(wanted.type, "image") && wanted.type.ends_with("_t");
  if (is_image || (wanted.type == "sampler_t" ? Memory::sampler : wanted.memory) != given.memory)
    return formatted("the spec's is {}", kMemories.at(static_cast<size_t>(given.memory)));
  const auto type = element_type(wanted.type);
  const bool is_bytes = given.type == ElementType::u8 && given.lanes > 1;
  if (!type || is_bytes || given.memory == Memory::local || *type == given.type) return {};
  // A buffer may well hold packed values, but hardly floats for doubles.
  const auto is_wide_real = [](ElementType each) { return each == ElementType::f32 || each == ElementType::f64; };
  const bool differs = given.memory == Memory::buffer ? is_wide_real(*type) && is_wide_real(given.type)
                                                      : precision_of(*type) || precision_of(given.type) ||
                                                            element_bytes(*type) != element_bytes(given.type);
  if (!differs) return {};
  return formatted("the spec's is {} of {} bits", precision_of(given.type) ? "a real" : "an integer",
                   8 * element_bytes(given.type));
}

void check_signature(cl::Kernel kernel, const Spec& spec, const KernelLaunch& launch) {
  const cl_uint needed = kernel.getInfo<CL_KERNEL_NUM_ARGS>();
  const size_t given = launch.arguments.size();
  if (needed != given) {
    const auto missing = given < needed ? declared(kernel, static_cast<cl_uint>(given)) : std::nullopt;
    throw Error("{} needs {}, and {}{} given{}", launch.kernel, counted(needed, "argument"), given,
                given == 1 ? " is" : " are",
                missing ? formatted(": the first that is missing is {} {}", missing->type, missing->name) : "");
  }
  for (cl_uint i = 0; i < needed; ++i) {
    const KernelArgument& argument = spec.arguments[launch.arguments[i]];
    const auto wanted = declared(kernel, i);
    std::string fault = wanted ? mismatch(*wanted, argument) : "";
    const std::vector<std::byte> zeros(argument.value_bytes());
    if (fault.empty() && argument.memory == Memory::scalar &&
        kernel.setArg(i, static_cast<size_t>(argument.value_bytes()), zeros.data()) != CL_SUCCESS)
      fault = formatted("it does not take the spec's {}", counted(argument.value_bytes(), "byte"));
    if (fault.empty()) continue;
    throw Error("{} does not suit {}: the kernel declares {}, and {}", excerpt(argument.name), launch.kernel,
                wanted ? formatted("{} {}", wanted->type, wanted->name) : "another type", fault);
  }
}

}  // namespace

cl::Kernel kernel_of(Programs& programs, const ProgramSource& source, std::string_view name) {
  cl_int status = CL_SUCCESS;
  cl::Kernel kernel(*programs.get(source), std::string(name).c_str(), &status);
  check(status, formatted("find the kernel {}", name));
  return kernel;
}

void check_signatures(Programs& programs, const Spec& spec, const Program& program, ProgramSource source) {
  bool lacks_types = false;
  for (const KernelLaunch& launch : program.launches) {
    const cl::Kernel kernel = kernel_of(programs, source, launch.kernel);
    check_signature(kernel, spec, launch);
    lacks_types = lacks_types || (!launch.arguments.empty() && !declared(kernel, 0));
  }
  // Some drivers tell types only for a program that they have just compiled with an option. One such has to do.
  std::string key = "signatures " + program.source;
  for (const KernelArgument& argument : spec.arguments)
    key += formatted(" {} {} {}", static_cast<int>(argument.memory), static_cast<int>(argument.type), argument.lanes);
  if (!lacks_types || programs.cache().find(key)) return;
  Programs uncached(programs.context(), programs.device(), DiskCache({}));
  source.options += " -cl-kernel-arg-info";
  for (const KernelLaunch& launch : program.launches)
    check_signature(kernel_of(uncached, source, launch.kernel), spec, launch);
  programs.cache().keep(key, "checked");
}

}  // namespace hone::spec
