#include "core/device.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/device_name.hpp"
#include "core/error.hpp"

namespace hone {
namespace {

// PoCL puts the processor's LLVM name first: "skylake-avx512-Intel(R) Xeon(R)".
std::string pocl_architecture(std::string_view name) {
  size_t end = 0;
  for (size_t start = 0; start < name.size() && name[start] >= 'a' && name[start] <= 'z'; start = end + 1) {
    const size_t next = name.find_first_of("- ", start);
    if (next == std::string_view::npos || name[next] != '-') break;
    end = next;
  }
  return std::string(name.substr(0, end));
}

std::string plain_architecture(std::string_view raw) {
  std::string architecture = naming::single_spaced(raw);
  if (architecture == "default") return {};
  // Qualcomm names the chip only inside "OpenCL C 3.0 Adreno(TM) 730".
  const std::string_view adreno = "Adreno(TM)";
  if (const size_t at = architecture.find(adreno); at != std::string::npos) {
    return "Adreno" + architecture.substr(at + adreno.size());
  }
  return naming::plain_chip_name(architecture);
}

}  // namespace

Identity normalized(const Identity& raw) {
  Identity identity{lower(trim(raw.type)), naming::single_spaced(raw.vendor), plain_architecture(raw.architecture),
                    naming::plain_device_name(trim(raw.name).empty() ? raw.architecture : raw.name)};
  if (identity.type != "gpu" && identity.type != "cpu" && identity.type != "accelerator") identity.type.clear();
  if (const auto vendor = naming::implied_vendor(identity.vendor.empty() ? raw.name : identity.vendor);
      !vendor.empty()) {
    identity.vendor = vendor;
  }
  if (identity.architecture.empty() && identity.type == "cpu") identity.architecture = pocl_architecture(identity.name);
  if (identity.architecture.empty() && identity.name.starts_with("gfx")) identity.architecture = identity.name;
  return identity;
}

std::string label(const Identity& identity) {
  std::string text = identity.name;
  if (!contains(lower(text), lower(identity.vendor))) text = concat(identity.vendor, ' ', text);
  if (!contains(text, identity.architecture)) text += concat(" (", identity.architecture, ')');
  return text;
}

bool is_named(const Identity& identity, std::string_view part) {
  return contains(lower(label(identity)), lower(naming::plain_device_name(part)));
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
  for (size_t i = 0; i < devices.size(); ++i) present += concat("\n  ", i, ": ", label(devices[i].identity));
  throw Error("no device matches '", excerpt(selector), "'. These are present:", present);
}

}  // namespace hone
