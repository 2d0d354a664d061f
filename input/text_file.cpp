#include "input/text_file.hpp"

#include <zlib.h>

#include <algorithm>

#include "core/error.hpp"

namespace hone {

TextFile::TextFile(const Path& path) : file_(gzopen(path.c_str(), "rbe"), gzclose) {
  if (!file_) throw Error("cannot be read: ", system_reason());
  read_more();
  if (buffer_.starts_with("\xef\xbb\xbf")) start_ = 3;
  if (buffer_.starts_with("\xff\xfe") || buffer_.starts_with("\xfe\xff")) throw Error("is UTF-16; save it as UTF-8");
}

bool TextFile::read_more() {
  constexpr unsigned block = 1U << 16U;
  buffer_.erase(0, start_);
  start_ = 0;
  const size_t kept = buffer_.size();
  buffer_.resize(kept + block);
  const int count = gzread(file_.get(), buffer_.data() + kept, block);
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_ERRNO) throw Error("cannot be read: ", system_reason());
  if (status != Z_OK) throw Error("the gzip data is damaged or cut off");
  buffer_.resize(kept + static_cast<size_t>(count));
  return count > 0;
}

std::optional<std::string_view> TextFile::next_line() {
  for (bool more = true;; more = read_more()) {
    const std::string_view left = std::string_view(buffer_).substr(start_);
    const auto end =
        static_cast<size_t>(std::ranges::find_if(left, [](char c) { return c == '\n' || c == '\r'; }) - left.begin());
    if (end > kMaxLineBytes) throw Error("line ", line_number_ + 1, " is longer than the limit of 1 MiB");
    // One byte past the ending shows whether it is half of a CRLF.
    if (more && end + 1 >= left.size()) continue;
    if (left.empty()) return std::nullopt;
    start_ += std::min(left.size(), end + (left.substr(end).starts_with("\r\n") ? 2 : 1));
    ++line_number_;
    return left.substr(0, end);
  }
}

std::string TextFile::rest() {
  while (read_more()) {
    if (buffer_.size() > kMaxFileBytes) throw Error("larger than the limit of 1 GiB");
  }
  return std::exchange(buffer_, {});
}

}  // namespace hone
