#include "core/device.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/device_name.hpp"
#include "core/error.hpp"

namespace hone {

Identity normalized(const Identity& raw) {
  Identity identity = raw;
  identity.type = lower(trim(raw.type));
  // CLBlast has two words for a type that it does not know.
  if (identity.type == "default" || identity.type == "all") identity.type.clear();
  if (!identity.type.empty() && identity.type != "gpu" && identity.type != "cpu" && identity.type != "accelerator")
    throw Error("the device type '{}' is not gpu, cpu or accelerator", excerpt(raw.type));
  const std::array texts = {&identity.vendor, &identity.architecture, &identity.name};
  const size_t room = raw.vendor.size() + raw.architecture.size() + raw.name.size() + size_t{2} * HONE_NAME_GROWTH;
  for (std::string* text : texts) text->resize(room);
  hone_plain_identity(identity.type == "cpu" ? 1 : 0, identity.vendor.data(), identity.architecture.data(),
                      identity.name.data());
  for (std::string* text : texts) text->resize(text->find('\0'));
  return identity;
}

std::string label(const Identity& identity) {
  std::string text = identity.name;
  if (!contains(lower(text), lower(identity.vendor))) text = formatted("{} {}", identity.vendor, text);
  if (!contains(text, identity.architecture)) text += formatted(" ({})", identity.architecture);
  return text;
}

bool is_named(const Identity& identity, std::string_view part) {
  const std::string plain = naming::plain_device_name(part);
  const std::string wanted = lower(plain.empty() ? trim(part) : plain);
  return !wanted.empty() && contains(lower(label(identity)), wanted);
}

std::optional<Identity> named_device(std::set<Identity> devices, std::string_view text) {
  const std::string whole = normalized({"", "", "", std::string(text)}).name;
  const auto is_whole = [&](const Identity& device) {
    return same_ignoring_case(device.name, whole) || same_ignoring_case(label(device), text);
  };
  const bool has_whole = std::ranges::any_of(devices, is_whole);
  std::erase_if(devices,
                [&](const Identity& device) { return has_whole ? !is_whole(device) : !is_named(device, text); });
  if (devices.size() < 2) return devices.empty() ? std::nullopt : std::optional(*devices.begin());
  std::vector<std::string> labels;
  labels.reserve(devices.size());
  for (const Identity& device : devices) labels.push_back(label(device));
  throw Error("'{}' could be any of: {}. Give one of these in full", excerpt(text), join(labels, "; "));
}

bool is_same_hardware(const Device& one, const Device& other) {
  // The partitions of a GPU share its address, on one platform.
  return one.platform != other.platform &&
         std::ranges::any_of(one.hardware_ids, [&](const std::string& id) { return other.hardware_ids.contains(id); });
}

size_t choose_device(std::span<const Device> devices, std::string_view selector) {
  const auto index = parse_integer(selector);
  if (index && *index >= 0 && *index < std::ssize(devices)) return static_cast<size_t>(*index);
  // A short number is a wrong index, not a part of "avx512".
  const bool is_name = !index || selector.size() > 2;
  const auto chosen = std::ranges::find_if(devices, [&](const Device& device) {
    if (selector.empty()) return device.identity.type == "gpu";
    return is_name && (is_named(device.identity, selector) || contains(lower(device.platform), lower(selector)));
  });
  if (chosen != devices.end()) return static_cast<size_t>(chosen - devices.begin());
  if (selector.empty()) return 0;
  std::string present;
  for (size_t i = 0; i < devices.size(); ++i) present += formatted("\n  {}: {}", i, label(devices[i].identity));
  throw Error("no device matches '{}'. These are present:{}", excerpt(selector), present);
}

}  // namespace hone
