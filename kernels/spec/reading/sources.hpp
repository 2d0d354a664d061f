#pragma once

#include "kernels/spec/spec.hpp"

namespace hone::spec {

/// A file with those that it includes.
struct Expanded {
  std::string source;
  /// As Program::written.
  std::string written;
  /// The macros that it defines under no condition, each with its file and line.
  std::map<std::string, std::string, std::less<>> defines;
};

/// The same with a byte-order mark or CRLF as without.
std::string plain_lines(std::string_view saved);

/// Reads a spec's text files as plain lines, and keeps them.
class Sources {
 public:
  static constexpr size_t kMaxBytes = size_t{16} << 20U;

  /// If there are any texts, no file is read.
  explicit Sources(Texts texts) : texts_(std::move(texts)), reads_files_(texts_.empty()) {}

  const std::string& text_of(const Path& file);
  /// With each file that it includes in the place of its #include, so that the program needs no file. A file that is
  /// neither beside the one that includes it nor in one of the folders is left to the compiler.
  Expanded program(const Path& file, std::span<const Path> folders);

  [[nodiscard]] const Texts& texts() const { return texts_; }

 private:
  struct Expansion;

  [[nodiscard]] bool exists(const Path& file) const;
  void expand(const Path& file, Expansion& expansion);

  Texts texts_;
  bool reads_files_;
};

}  // namespace hone::spec
