#include "core/input/text_file.hpp"

#include <zlib.h>

#include <algorithm>

#include "core/error.hpp"

namespace hone {

constexpr size_t kBlockBytes = 1U << 16U;

TextFile::TextFile(const Path& path) : file_(gzopen(utf8(path).c_str(), "rbe"), gzclose), path_(path) {
  if (!file_) throw Error("cannot be read: {}", system_reason());
  read_more();
  start_ = buffer_.size() - without_byte_order_mark(buffer_).size();
  if (buffer_.starts_with("\xff\xfe") || buffer_.starts_with("\xfe\xff")) throw Error("is UTF-16; save it as UTF-8");
}

bool TextFile::read_more() {
  buffer_.erase(0, start_);
  start_ = 0;
  const size_t kept = buffer_.size();
  buffer_.resize(kept + kBlockBytes);
  const int count = gzread(file_.get(), buffer_.data() + kept, kBlockBytes);
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_ERRNO) throw Error("cannot be read: {}", system_reason());
  if (status != Z_OK) throw Error("the gzip data is damaged or cut off");
  buffer_.resize(kept + static_cast<size_t>(count));
  return count > 0;
}

std::optional<std::string_view> TextFile::next_line() {
  for (bool more = true;; more = read_more()) {
    const std::string_view left = std::string_view(buffer_).substr(start_);
    const auto end =
        static_cast<size_t>(std::ranges::find_if(left, [](char c) { return c == '\n' || c == '\r'; }) - left.begin());
    if (end > kMaxLineBytes) throw Error("line {} is longer than the limit of 1 MiB", line_number_ + 1);
    // One byte past the ending shows whether it is half of a CRLF.
    if (more && end + 1 >= left.size()) continue;
    if (left.empty()) return std::nullopt;
    start_ += std::min(left.size(), end + (left.substr(end).starts_with("\r\n") ? 2 : 1));
    ++line_number_;
    unterminated_ = end == left.size();
    // Files that were joined each bring their mark.
    return without_byte_order_mark(left.substr(0, end));
  }
}

std::string_view TextFile::peek(size_t bytes) {
  while (buffer_.size() - start_ < bytes && read_more()) continue;
  return std::string_view(buffer_).substr(start_);
}

// Unpacked, and counted no further than the limit.
size_t TextFile::measured_size() {
  if (gzdirect(file_.get()) != 0) return file_size(path_);
  TextFile again(path_);
  size_t size = 0;
  do {
    size += std::exchange(again.buffer_, {}).size();
    again.start_ = 0;
  } while (size <= kMaxFileBytes && again.read_more());
  return size;
}

std::string TextFile::rest() {
  // From this size on, a file is measured first, so that a refusal takes no memory and the text is never moved.
  constexpr size_t kLargeBytes = size_t{16} << 20U;
  const auto check_size = [](size_t bytes) {
    if (bytes > kMaxFileBytes) throw Error("larger than the limit of 1 GiB");
  };
  if (peek(kLargeBytes).size() >= kLargeBytes && is_regular_file(path_)) {
    const size_t size = measured_size();
    check_size(size);
    buffer_.reserve(size + 2 * kBlockBytes);
  }
  while (read_more()) check_size(buffer_.size());
  return std::exchange(buffer_, {});
}

}  // namespace hone
