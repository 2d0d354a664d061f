// Drivers spell one device in several ways; plain_device_name() gives the spelling that is stored.
// Standalone headers carry a copy of this file, so it is C++17 and uses the standard library alone.
#ifndef HONE_DEVICE_NAME_V2
#define HONE_DEVICE_NAME_V2

#include <algorithm>
#include <string>
#include <string_view>

namespace hone::naming {

inline bool remove_prefix(std::string& text, std::string_view prefix) {
  if (text.size() <= prefix.size() || text.compare(0, prefix.size(), prefix) != 0) return false;
  text.erase(0, prefix.size());
  return true;
}

/// One blank between words, none at the ends, and nothing after a NUL.
inline std::string single_spaced(std::string_view raw) {
  std::string text;
  for (const char c : raw.substr(0, raw.find('\0'))) {
    if (static_cast<unsigned char>(c) > ' ') {
      text += c;
    } else if (!text.empty() && text.back() != ' ') {
      text += ' ';
    }
  }
  if (!text.empty() && text.back() == ' ') text.pop_back();
  return text;
}

inline std::string lower_case(std::string text) {
  for (char& c : text) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return text;
}

/// AMD's drivers name a chip by its code name or its instruction set, with or without feature flags.
inline std::string plain_chip_name(std::string name) {
  if (name.rfind("gfx", 0) == 0) name.erase(std::min(name.size(), name.find(':')));
  if (name == "Fiji") return "gfx803";
  if (name == "Vega") return "gfx900";
  return name;
}

/// Mesa appends "(radeonsi, navi21, LLVM 15.0.7, DRM 3.49, 6.1.0)", of which only the chip identifies.
inline std::string without_mesa_versions(const std::string& name) {
  const size_t open = name.rfind(" (");
  if (open == std::string::npos) return name;
  std::string details = name.substr(open + 2);
  const bool has_driver = remove_prefix(details, "radeonsi,");
  if (!has_driver && details.find("LLVM") == std::string::npos && details.find("DRM") == std::string::npos) return name;
  std::string chip = single_spaced(details.substr(0, details.find_first_of(",/)")));
  if (chip.empty() || chip.find(' ') != std::string::npos || chip == "ACO") return name.substr(0, open);
  return name.substr(0, open) + " (" + lower_case(chip) + ")";
}

/// "AMD Radeon(TM) RX 7900 XTX" becomes "Radeon RX 7900 XTX".
inline std::string plain_device_name(std::string_view raw) {
  std::string name = single_spaced(raw);
  for (std::string before; name != before;) {
    before = name;
    for (const std::string_view mark : {"(TM)", "(tm)", "(R)", "\xe2\x84\xa2", "\xc2\xae"}) {
      for (size_t at = 0; (at = name.find(mark, at)) != std::string::npos && at > 0;)
        name.replace(at, mark.size(), " ");
    }
    name = single_spaced(name);
    for (const std::string_view prefix :
         {"NVIDIA ", "AMD ", "ATI ", "Intel ", "ARM ", "Arm ", "QUALCOMM ", "Qualcomm ", "pthread-", "cpu-"})
      remove_prefix(name, prefix);
  }
  return plain_chip_name(without_mesa_versions(name));
}

/// The vendor that a word of a vendor's or a device's name implies; empty if none does.
inline std::string_view implied_vendor(std::string_view text) {
  constexpr std::string_view kWords[][2] = {{"NVIDIA", " nvidia geforce tesla quadro titan "},
                                            {"AMD", " amd authenticamd advanced radeon instinct "},
                                            {"Intel", " intel genuineintel arc iris uhd "},
                                            {"ARM", " arm mali "},
                                            {"Qualcomm", " qualcomm adreno "},
                                            {"Apple", " apple "},
                                            {"Imagination", " imagination powervr "}};
  for (size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find_first_of(" ,()-_", start), text.size());
    const std::string word = ' ' + lower_case(std::string(text.substr(start, end - start))) + ' ';
    for (const auto& [vendor, words] : kWords) {
      if (words.find(word) != std::string_view::npos) return vendor;
    }
  }
  return {};
}

}  // namespace hone::naming

#endif
