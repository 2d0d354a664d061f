#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/platform/files.hpp"

struct gzFile_s;

namespace hone {

/// A user's text file, gzipped or not, read as it is needed. Errors leave naming the file to the caller.
class TextFile {
 public:
  static constexpr size_t kMaxLineBytes = size_t{1} << 20U;

  explicit TextFile(const Path& path);

  /// The next line without its ending, valid until the next call; empty at the end of the file.
  std::optional<std::string_view> next_line();
  [[nodiscard]] size_t line_number() const { return line_number_; }

  /// What is left, or at least this much of it, without moving on. Valid until the next call.
  std::string_view peek(size_t bytes);

  /// Whether the last line had no ending, as when its writer was killed.
  [[nodiscard]] bool line_is_unterminated() const { return unterminated_; }

  /// All that is left, up to kMaxFileBytes.
  std::string rest();

 private:
  bool read_more();
  size_t measured_size();

  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::string buffer_;
  size_t start_ = 0;
  size_t line_number_ = 0;
  bool unterminated_ = false;
  Path path_;
};

}  // namespace hone
