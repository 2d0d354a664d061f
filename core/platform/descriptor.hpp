#pragma once

#include <cstdint>
#include <span>
#include <utility>

#include "core/platform/path.hpp"

namespace hone {

/// Owns an open file.
class Descriptor {
 public:
  enum class Lock : uint8_t { shared, exclusive };

  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  [[nodiscard]] int number() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

  /// The number of bytes that arrived: 0 at the end, and less after an error.
  [[nodiscard]] ptrdiff_t read(std::span<char> block) const;
  /// False, with a system_reason(), unless every byte was written. A closed pipe or a size limit raises no signal.
  [[nodiscard]] bool write(std::string_view bytes) const;
  /// Shortens the file, which works on a full disk too.
  void truncate(size_t bytes) const;

  /// Locks last until the file is closed. A file system that has none grants them all.
  void lock(Lock kind) const;
  [[nodiscard]] bool try_lock() const;
  /// Whether the path still leads to this file.
  [[nodiscard]] bool is_at(const Path& path) const;

 private:
  int number_ = -1;
};

/// These throw an error that names the path and the cause.
Descriptor open_for_reading(const Path& path);
Descriptor open_for_append(const Path& path);
/// Only for locking it.
Descriptor open_folder(const Path& path);
/// The same for a folder that stays, whose lock other users and machines then see too.
Descriptor open_shared_folder(const Path& path);

/// Why this thread's last call to the system failed.
std::string system_reason();

/// A line on standard error that cannot end the process, as a library's must not.
void warn(std::string_view text) noexcept;

}  // namespace hone
