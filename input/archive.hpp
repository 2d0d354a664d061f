#pragma once

#include <functional>

#include "platform/files.hpp"

namespace hone {

/// Whether a file that begins with these bytes, after any gzip is undone, is a zip, tar or 7z archive.
bool is_archive(std::string_view head);

/// Visits the name and content of each file in an archive, less hidden ones. All of them together may not exceed
/// kMaxFileBytes. Errors leave naming the archive to the caller.
void for_each_archived(const Path& archive, const std::function<void(const std::string&, std::string)>& visit);

}  // namespace hone
