#include <array>

#include "core/error.hpp"
#include "core/platform/files.hpp"
#include "core/platform/windows/system.hpp"

namespace hone {
namespace {

constexpr size_t kLongestTransfer = size_t{1} << 30U;

// A lock bars reads and writes of its range, so it covers a byte that no file reaches.
OVERLAPPED locked_place() {
  OVERLAPPED place{};
  place.OffsetHigh = 1U << 30U;
  return place;
}

bool take_lock(HANDLE file, DWORD flags) {
  // Locks would add up, whereas a new one is meant to replace the old.
  OVERLAPPED place = locked_place();
  ::UnlockFileEx(file, 0, 1, 0, &place);
  place = locked_place();
  return ::LockFileEx(file, flags, 0, 1, 0, &place) != 0 || ::GetLastError() != ERROR_LOCK_VIOLATION;
}

bool append_all(HANDLE file, std::string_view bytes) {
  while (!bytes.empty()) {
    OVERLAPPED end{};
    end.Offset = end.OffsetHigh = MAXDWORD;
    DWORD written = 0;
    const auto size = static_cast<DWORD>(std::min(bytes.size(), kLongestTransfer));
    if (::WriteFile(file, bytes.data(), size, &written, ::GetFileType(file) == FILE_TYPE_DISK ? &end : nullptr) == 0)
      return false;
    bytes.remove_prefix(written);
  }
  return true;
}

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) ::CloseHandle(handle_of(*this));
}

ptrdiff_t Descriptor::read(std::span<char> block) const {
  DWORD count = 0;
  const auto size = static_cast<DWORD>(std::min(block.size(), kLongestTransfer));
  if (::ReadFile(handle_of(*this), block.data(), size, &count, nullptr) != 0) return count;
  return ::GetLastError() == ERROR_BROKEN_PIPE ? 0 : -1;
}

bool Descriptor::write(std::string_view bytes) const { return append_all(handle_of(*this), bytes); }

void Descriptor::truncate(size_t bytes) const {
  LARGE_INTEGER place;
  place.QuadPart = static_cast<LONGLONG>(bytes);
  if (::SetFilePointerEx(handle_of(*this), place, nullptr, FILE_BEGIN) != 0) ::SetEndOfFile(handle_of(*this));
}

void Descriptor::lock(Lock kind) const {
  take_lock(handle_of(*this), kind == Lock::shared ? 0 : LOCKFILE_EXCLUSIVE_LOCK);
}

bool Descriptor::try_lock() const {
  return take_lock(handle_of(*this), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY);
}

// Only folders are asked about here, and a folder's lock goes by its name.
bool Descriptor::is_at(const Path& path) const { return is_directory(path); }

Descriptor open_shared(const Path& path, DWORD access, DWORD creation) {
  return owning(::CreateFileW(path.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                              creation, FILE_ATTRIBUTE_NORMAL, nullptr));
}

Descriptor open_for_reading(const Path& path) {
  Descriptor file = open_shared(path, GENERIC_READ, OPEN_EXISTING);
  if (const std::string reason = file ? "" : system_reason(); !file)
    throw Error("{}: cannot be read: {}", utf8(path), reason);
  return file;
}

Descriptor open_for_append(const Path& path) {
  Descriptor file = open_shared(path, GENERIC_WRITE, OPEN_ALWAYS);
  if (const std::string reason = file ? "" : system_reason(); !file)
    throw Error("{}: cannot be written: {}", utf8(path), reason);
  return file;
}

// Windows cannot lock a folder, so a file stands in for it. That lies elsewhere, as the folder may be under version
// control.
Descriptor open_folder(const Path& path) {
  if (!is_directory(path)) throw Error("{}: cannot be opened: there is no such folder", utf8(path));
  std::wstring name = canonical(path).native();
  ::CharLowerBuffW(name.data(), static_cast<DWORD>(name.size()));
  const Path locks = temporary_folder() / "hone-locks";
  make_folder(locks);
  return open_for_append(locks / hex(stable_hash(utf8(name))));
}

// Windows locks only files.
Descriptor open_shared_folder(const Path& path) {
  if (!is_directory(path)) throw Error("{}: cannot be opened: there is no such folder", utf8(path));
  return open_for_append(path / ".hone-lock");
}

std::string system_reason() {
  std::array<wchar_t, 512> text{};
  const DWORD code = ::GetLastError();
  const DWORD length = ::FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, nullptr, code, 0,
                                        text.data(), static_cast<DWORD>(text.size()), nullptr);
  return length > 0 ? std::string(trim(utf8(text.data()), ". \r\n")) : formatted("error {}", code);
}

void warn(std::string_view text) noexcept {
  try {
    append_all(::GetStdHandle(STD_ERROR_HANDLE), formatted("hone: {}\n", text));
  } catch (const std::bad_alloc&) {
    // There is nobody left to tell.
  }
}

}  // namespace hone
