#pragma once

#include <functional>
#include <map>

#include "core/platform/files.hpp"

namespace hone {

/// Whether a file that begins with these bytes, after any gzip is undone, is a zip, tar or 7z archive.
inline bool is_archive(std::string_view head) {
  constexpr size_t kTarMark = 257;
  return head.starts_with("PK\3\4") || head.starts_with("7z\xbc\xaf") ||
         head.substr(std::min(kTarMark, head.size())).starts_with("ustar");
}

/// Visits the name and content of each file in an archive, less hidden ones. All of them together may not exceed
/// kMaxFileBytes. Errors leave naming the archive to the caller.
void for_each_archived(const Path& archive, const std::function<void(const std::string&, std::string)>& visit);

/// A zip archive of these names and contents, with no owner and no time.
std::string zipped(const std::map<std::string, std::string>& files);

}  // namespace hone
