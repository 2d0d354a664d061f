#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/platform/descriptor.hpp"
#include "core/platform/surroundings.hpp"

// Reading and writing whole files. Errors name the path and the cause.
namespace hone {

/// No file that is read whole may be larger, unpacked.
inline constexpr size_t kMaxFileBytes = size_t{1} << 30U;

std::string read_file(const Path& path);

/// The path itself if it is a file, else the files below it in sorted order, less hidden ones. Follows links, and
/// lists a folder once however many lead to it.
std::vector<Path> files_under(const Path& path);

/// Replaces the file in one step, creating its folders and keeping its mode. Writes through a link, and into a pipe or
/// a device. Returns false, and keeps the file's time stamp, if it already has this content.
bool write_file(const Path& path, std::string_view content);

/// Whether this process asks about the folder for the first time. Tidying it for every file would be quadratic.
bool is_first_visit(const Path& folder);

/// Throws if a file is there that has content, and `is_ours` does not know it.
void require_replaceable(const Path& file, const std::function<bool(const std::string&)>& is_ours);
/// The same for a file that is known by a text in it.
void require_replaceable(const Path& file, std::string_view mark);

/// Whether the path is that folder or lies below it, wherever links lead.
bool lies_in(const Path& path, const Path& folder);

/// With its parents.
void make_folder(const Path& folder);

/// Throws unless this many bytes can be written into the folder now.
void require_room(const Path& folder, size_t bytes);

}  // namespace hone
