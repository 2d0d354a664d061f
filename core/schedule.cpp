#include "core/schedule.hpp"

#include "core/problem.hpp"
#include "core/text.hpp"

namespace hone {

namespace {

// As images want it.
constexpr int64_t kScratchAlignment = 256;

template <typename Integer>
Argument integer_argument(Integer value) {
  Argument argument{Argument::Kind::scalar, sizeof value};
  std::memcpy(argument.bytes.data(), &value, sizeof value);
  return argument;
}

}  // namespace

std::string ProgramSource::key() const {
  std::string key = options;
  for (const Source& part : parts) key += ' ' + hex(part.hash);
  return key;
}

std::string ProgramSource::text() const {
  std::string text;
  for (const Source& part : parts) text.append(part.text).push_back('\n');
  return text;
}

Argument Argument::int32(int64_t value) { return integer_argument(static_cast<int32_t>(value)); }
Argument Argument::int64(int64_t value) { return integer_argument(value); }

Argument Argument::int32x4(std::array<int64_t, 4> values) {
  std::array<uint32_t, 4> words{};
  std::ranges::transform(values, words.begin(), [](int64_t value) { return static_cast<uint32_t>(value); });
  return integer_argument(words);
}

Argument Argument::scalar(ElementType type, Number value) {
  Argument argument{Kind::scalar, static_cast<int64_t>(element_bytes(type))};
  encode(type, value, argument.bytes.data());
  return argument;
}

std::string Schedule::name() const {
  std::string text;
  for (const Launch& launch : launches) {
    text +=
        formatted("{}{} {} {}", launch.kernel, launch.program.options, launch.groups.text(), launch.group_size.text());
    for (const Argument& argument : launch.arguments) {
      text += formatted(" {} {} ", static_cast<int>(argument.kind), argument.value);
      for (const std::byte byte : argument.bytes) text += static_cast<char>(byte);
    }
  }
  return hex(stable_hash(text) << 32U, 8);
}

int64_t Schedule::reserve_scratch(int64_t bytes) {
  const int64_t start = round_up(scratch_bytes, kScratchAlignment);
  scratch_bytes = start + bytes;
  return start;
}

}  // namespace hone
