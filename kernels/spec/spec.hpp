// A user's own kernel, as a T1 file describes it. docs/own-kernels.md has the format.
#pragma once

#include <array>

#include "core/platform/files.hpp"
#include "core/routine.hpp"
#include "core/space.hpp"
#include "kernels/spec/expression/expression.hpp"

namespace hone::spec {

inline constexpr size_t kMaxParameters = 64, kMaxSizes = 8, kMaxArguments = 64, kMaxLaunches = 16;
inline constexpr size_t kMaxOptionBytes = 4095;

/// What runs the kernel.
enum class Language : uint8_t { opencl, cuda, runner };

struct TuningParameter {
  std::string name;
  /// Numbers are in ascending order.
  Value::List values;
  /// Each value as configurations spell it.
  std::vector<std::string> words;
  size_t default_index = 0;

  /// As hone_tuned gives a value.
  [[nodiscard]] double number_at(size_t index) const {
    return values[index].is_number() ? values[index].number() : static_cast<double>(index);
  }
};

struct ProblemSize {
  std::string name;
  std::optional<int64_t> default_value;
};

/// Where the elements of a buffer come from.
struct Fill {
  enum class Kind : uint8_t { constant, uniform, normal, generator, raw_file, npy_file };

  Kind kind = Kind::constant;
  /// The constant, or the end of the uniform range.
  double value = 0;
  uint64_t seed = 0;
  std::optional<Expression> generator = {};
  /// May name sizes in braces.
  Path file = {};
  /// For errors.
  std::string place = {};
  /// The bytes of a constant that `value` cannot stand for.
  std::string literal = {};

  [[nodiscard]] bool is_file() const { return kind == Kind::raw_file || kind == Kind::npy_file; }
};

/// How near a result has to be to the answer.
struct Tolerance {
  enum class Method : uint8_t {
    summed,    ///< the sum of all errors
    absolute,  ///< each error
    relative,  ///< each error over its answer
    none,
    scaled,    ///< each error over its answer plus a small answer of its kind, in magnitude
    all_close  ///< each error, less a share of its answer, as in numpy.allclose
  };

  Method method = Method::scaled;
  double threshold = 0;
};

/// What differences in the order of a sum can explain, as the threshold of Tolerance::Method::scaled.
constexpr double rounding_allowance(ElementType type) {
  return type == ElementType::f16 ? 1e-2 : type == ElementType::f32 ? 1e-4 : type == ElementType::f64 ? 1e-10 : 0;
}

/// A part of a struct, or a lane of a vector, that is passed by value.
struct Member {
  size_t offset;
  ElementType type;
  Expression value;
};

/// A buffer that the kernel gets as an image.
struct Image {
  /// In texels. With one, it is an image over a buffer.
  std::vector<Expression> sides;
  /// Whether its integers are read as reals up to 1.
  bool is_normalized = false;
};

struct Sampler {
  enum class Addressing : uint8_t { none, clamp_to_edge, clamp, repeat, mirrored_repeat };

  Addressing addressing = Addressing::clamp;
  bool has_normalized_coordinates = false, is_linear = false;
};

struct KernelArgument {
  enum class Memory : uint8_t { scalar, buffer, local, sampler };
  /// Whether a buffer fills the variable of its name in a CUDA program.
  enum class Symbol : uint8_t { no, only, also };

  /// Its place in the list, if the file gives no name.
  std::string name;
  Memory memory = Memory::scalar;
  ElementType type = ElementType::f32;
  /// The elements in one value of its type: 4 for float4.
  int64_t lanes = 1;
  /// A scalar's value, or else the number of values. Empty where a file or `literal` tells that.
  std::optional<Expression> amount = {};
  Operand::Access access = Operand::Access::read;
  Fill fill = {};
  std::optional<Fill> answer = {};
  Tolerance tolerance = {};
  /// The bytes of a scalar that is no expression, such as a struct or an infinity.
  std::string literal = {};
  /// Those of a scalar whose bytes depend on the problem or the configuration.
  std::vector<Member> members = {};
  std::optional<Image> image = {};
  Sampler sampler = {};
  Symbol symbol = Symbol::no;

  [[nodiscard]] int64_t value_bytes() const { return lanes * static_cast<int64_t>(element_bytes(type)); }
  [[nodiscard]] bool is_checked() const { return tolerance.method != Tolerance::Method::none; }
};

struct KernelLaunch {
  std::string kernel;
  /// Along X, Y and Z.
  std::vector<Expression> groups, group_size;
  /// Indices into the spec's arguments.
  std::vector<size_t> arguments;
};

/// One program, and the launches that make a call.
struct Program {
  /// With the files that it includes.
  std::string source;
  std::string options;
  std::vector<KernelLaunch> launches;
  /// The source less what Hone adds to it, on which the version of its results rests.
  std::string written = {};
};

struct Macro {
  std::string name;
  Expression value;
  /// Whether the source defines it, as no build option could carry its text.
  bool is_in_source = false;
  /// Whether it only tells what the launch implies, and so is no part of the version.
  bool is_implied = false;
};

/// The words of a command, which may name parameters and sizes in braces.
using Words = std::vector<std::string>;

/// A program of the user's that runs, times and checks a configuration.
struct Runner {
  Words command, build;
  /// Whether one process answers many requests.
  bool is_persistent = false;
};

struct Budget {
  std::optional<double> seconds, configurations, fraction;
};

/// The text files that a spec was read from, by path.
using Texts = std::map<std::string, std::string>;

/// An expression's scope has a slot for each parameter, then one for each size, and then one for a generator's index.
struct Spec {
  Path file;
  Texts texts;
  /// On keys that have no effect.
  std::vector<std::string> notes;

  std::string name;
  Language language = Language::opencl;
  std::vector<TuningParameter> parameters;
  std::vector<ProblemSize> sizes;
  std::vector<Expression> conditions;
  std::vector<Macro> macros;
  std::vector<KernelArgument> arguments;
  Program tuned;
  std::optional<Program> reference;
  std::optional<Expression> flops, bytes;
  Budget budget;
  /// For Language::runner, whose `tuned` has only a version.
  Runner runner;
  /// A program that judges the outputs, in place of answers. May be empty.
  Words verifier;
  /// Whether the outputs are not checked, as the parameters change them by design.
  bool is_unchecked = false;
  /// The calls that time a candidate; 0 leaves that to the noise.
  int64_t iterations = 0;

  [[nodiscard]] size_t size_slot(size_t size) const { return parameters.size() + size; }
  [[nodiscard]] size_t index_slot() const { return size_slot(sizes.size()); }
  [[nodiscard]] bool depends_on_sizes(const Term& term) const { return (term.slots >> size_slot(0)).any(); }
  /// OpenCL refuses an empty array in local memory.
  [[nodiscard]] int64_t least_local_values() const { return language == Language::opencl ? 1 : 0; }
  /// What its results are filed under.
  [[nodiscard]] Precision precision() const {
    return std::ranges::count(arguments, ElementType::f64, &KernelArgument::type) > 0 ? Precision::f64 : Precision::f32;
  }
  /// Whether some output has no answer but that of the default configuration.
  [[nodiscard]] bool is_own_reference() const {
    return !reference && verifier.empty() && std::ranges::any_of(arguments, [](const KernelArgument& argument) {
      return argument.is_checked() && !argument.answer;
    });
  }
};

/// Throws an error that names the file, the key and the cause. With `texts`, reads nothing but those.
Spec read_spec(const Path& file, Texts texts = {});

/// Takes away all that would judge its outputs. Guard zones and ReadOnly buffers are still looked at.
void leave_unchecked(Spec& spec);

}  // namespace hone::spec
