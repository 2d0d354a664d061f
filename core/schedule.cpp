#include "core/schedule.hpp"

#include "core/text.hpp"

namespace hone {

namespace {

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

Argument Argument::scalar(ElementType type, Number value) {
  Argument argument{Kind::scalar, static_cast<int64_t>(element_bytes(type))};
  encode(type, value, argument.bytes.data());
  return argument;
}

}  // namespace hone
