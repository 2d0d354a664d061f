#include "kernels/spec/reading/types.hpp"

#include <cmath>

namespace hone::spec {
namespace {

constexpr std::string_view kTypeNames =
    "bool int8 uint8 int16 uint16 int32 uint32 int64 uint64 half float double custom";
constexpr std::array kTypes = {ElementType::u8,  ElementType::i8,  ElementType::u8,  ElementType::i16, ElementType::u16,
                               ElementType::i32, ElementType::u32, ElementType::i64, ElementType::u64, ElementType::f16,
                               ElementType::f32, ElementType::f64, ElementType::u8};
// The same types from the second on, as the names of vectors spell them.
constexpr std::string_view kLaneNames = "char uchar short ushort int uint long ulong half float double";
constexpr double kMaxTypeBytes = 65'536;
constexpr int64_t kMaxScalarBytes = 4096;
constexpr size_t kMaxFields = 256;

struct VectorType {
  ElementType element;
  /// With the fourth that pads a vector of three in OpenCL.
  int64_t lanes = 1;
  bool is_custom = false;
};

VectorType vector_type(const Section& entry, Language language) {
  const std::string name = lower(trim(entry.text("Type")));
  const auto padded = [&](int64_t lanes) { return lanes == 3 && language == Language::opencl ? 4 : lanes; };
  const auto is_lane_count = [](double lanes) { return std::ranges::count(std::array{2, 3, 4, 8, 16}, lanes) > 0; };
  if (const auto index = index_among(name, kTypeNames)) {
    if (!entry.has("Lanes")) return {kTypes.at(*index), 1, name == "custom"};
    if (!is_lane_count(entry.number("Lanes"))) entry.fail("Lanes", "is not 2, 3, 4, 8 or 16");
    return {kTypes.at(*index), padded(std::llround(entry.number("Lanes")))};
  }
  const size_t digits = std::min(name.find_first_of("0123456789"), name.size());
  const auto index = index_among(name.substr(0, digits), kLaneNames);
  const int64_t lanes = parse_integer(name.substr(digits)).value_or(0);
  if (!index || !is_lane_count(static_cast<double>(lanes)))
    entry.fail("Type", "'{}' is not one of {}, or a vector such as float4", excerpt(name),
               join(split(kTypeNames), ", "));
  return {kTypes.at(*index + 1), padded(lanes)};
}

// As a C compiler lays them out.
void read_fields(const Section& entry, const Reading& reading, KernelArgument& argument) {
  int64_t end = 0;
  int64_t widest = 1;
  for (const Section& field : entry.sections("Fields", "Name Type Lanes FillValue", kMaxFields)) {
    const VectorType type = vector_type(field, reading.spec.language);
    const auto bytes = static_cast<int64_t>(element_bytes(type.element));
    const int64_t alignment = reading.spec.language == Language::opencl ? bytes * type.lanes
                              : type.lanes == 3                         ? bytes
                                                                        : std::min<int64_t>(bytes * type.lanes, 16);
    end = round_up(end, alignment);
    widest = std::max(widest, alignment);
    const std::vector<std::string> values = field.texts("FillValue");
    if (!is_value_count(values.size(), type.lanes))
      field.fail("FillValue", "has {}, and the type has {}", counted(values.size(), "value"), type.lanes);
    for (size_t lane = 0; lane < values.size(); ++lane)
      argument.members.push_back(
          {end + lane * bytes, type.element, {values[lane], reading.names, field.place("FillValue")}});
    end += bytes * type.lanes;
  }
  if (argument.members.empty()) entry.fail("Fields", "is empty");
  argument.type = ElementType::u8;
  argument.lanes = round_up(end, widest);
}

}  // namespace

bool is_value_count(size_t count, int64_t lanes) { return std::cmp_equal(count, lanes) || (count == 3 && lanes == 4); }

void read_type(const Section& entry, const Reading& reading, KernelArgument& argument) {
  const bool is_scalar = argument.memory == KernelArgument::Memory::scalar;
  if (entry.has("Fields")) {
    if (!is_scalar) entry.fail("Fields", "is only for a Scalar");
    read_fields(entry, reading, argument);
  } else {
    const VectorType type = vector_type(entry, reading.spec.language);
    argument.type = type.element;
    argument.lanes = type.lanes;
    const auto bytes = static_cast<double>(element_bytes(argument.type));
    if (type.is_custom || entry.has("TypeSize")) {
      const double size = entry.number("TypeSize");
      if (size < bytes || size > kMaxTypeBytes || std::fmod(size, bytes) != 0)
        entry.fail("TypeSize", "is not a multiple of {} up to {}", bytes, kMaxTypeBytes);
      argument.lanes = std::max(argument.lanes, static_cast<int64_t>(size / bytes));
    }
  }
  if (is_scalar && argument.value_bytes() > kMaxScalarBytes)
    entry.fail("Type", "a scalar can have at most {} bytes", kMaxScalarBytes);
}

}  // namespace hone::spec
