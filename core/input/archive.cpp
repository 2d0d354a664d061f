#include "core/input/archive.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <array>
#include <memory>

#include "core/error.hpp"

namespace hone {
namespace {

constexpr size_t kMaxArchivedFiles = 100'000;

bool is_hidden(std::string_view name) {
  return std::ranges::any_of(split(name, "/\\"), [](std::string_view part) {
    return part == "__MACOSX" || (part.starts_with('.') && part != "." && part != "..");
  });
}

}  // namespace

std::string zipped(const std::map<std::string, std::string>& files) {
  std::string bytes;
  const std::unique_ptr<struct archive, decltype(&archive_write_free)> writer(archive_write_new(), archive_write_free);
  const auto checked = [&](auto status) {
    if (status < 0) throw Error("the archive cannot be made: {}", archive_error_string(writer.get()));
  };
  const auto take = [](struct archive* /*writer*/, void* target, const void* block, size_t size) {
    static_cast<std::string*>(target)->append(static_cast<const char*>(block), size);
    return static_cast<la_ssize_t>(size);
  };
  checked(archive_write_set_format_zip(writer.get()));
  checked(archive_write_set_bytes_in_last_block(writer.get(), 1));
  checked(archive_write_open(writer.get(), &bytes, nullptr, take, nullptr));
  for (const auto& [name, content] : files) {
    const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(), archive_entry_free);
    archive_entry_set_pathname(entry.get(), name.c_str());
    archive_entry_set_mode(entry.get(), AE_IFREG | 0644);
    archive_entry_set_size(entry.get(), std::ssize(content));
    checked(archive_write_header(writer.get(), entry.get()));
    checked(archive_write_data(writer.get(), content.data(), content.size()));
  }
  checked(archive_write_close(writer.get()));
  return bytes;
}

void for_each_archived(const Path& archive, const std::function<void(const std::string&, std::string)>& visit) {
  const std::unique_ptr<struct archive, decltype(&archive_read_free)> reader(archive_read_new(), archive_read_free);
  const auto checked = [&](auto status) {
    if (status >= 0 || status == ARCHIVE_WARN) return status;
    const char* reason = archive_error_string(reader.get());
    throw Error("the archive cannot be read: {}", excerpt(reason != nullptr ? reason : "it is damaged", 200));
  };
  archive_read_support_filter_gzip(reader.get());
  for (const auto support :
       {archive_read_support_format_zip, archive_read_support_format_tar, archive_read_support_format_7zip})
    support(reader.get());
  std::array<char, 1U << 16U> block;
  checked(archive_read_open_filename(reader.get(), utf8(archive).c_str(), block.size()));

  size_t room = kMaxFileBytes;
  const auto check_size = [&](size_t bytes) {
    if (bytes > room) throw Error("unpacks to more than the limit of 1 GiB");
  };
  archive_entry* entry = nullptr;
  for (size_t files = 0; checked(archive_read_next_header(reader.get(), &entry)) != ARCHIVE_EOF;) {
    if (++files > kMaxArchivedFiles) throw Error("holds more files than the limit of {}", kMaxArchivedFiles);
    const char* stored = archive_entry_pathname(entry);
    const std::string name = stored != nullptr ? stored : formatted("file {}", files);
    check_size(static_cast<size_t>(archive_entry_size(entry)));
    if (archive_entry_filetype(entry) != AE_IFREG || is_hidden(name)) continue;
    std::string content;
    while (const auto count = checked(archive_read_data(reader.get(), block.data(), block.size()))) {
      if (count < 0) throw Error("{} is damaged", excerpt(name, 200));
      check_size(content.append(block.data(), static_cast<size_t>(count)).size());
    }
    room -= content.size();
    visit(name, std::move(content));
  }
}

}  // namespace hone
