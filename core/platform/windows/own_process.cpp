#include "core/platform/own_process.hpp"

#include <fcntl.h>
#include <io.h>

#include <cstdio>

#include "core/platform/surroundings.hpp"
#include "core/platform/windows/system.hpp"

namespace hone {
namespace {

// A console's handler can reach nothing else.
std::atomic<bool> interrupted = false;

BOOL WINAPI take_first_interruption(DWORD event) {
  return (event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT) && !interrupted.exchange(true);
}

}  // namespace

const std::atomic<bool>& interruption() {
  ::SetConsoleCtrlHandler(take_first_interruption, TRUE);
  return interrupted;
}

Path own_executable() { return module_file(nullptr); }

void prepare_standard_streams() {
  for (FILE* stream : {stdout, stderr}) {
    static_cast<void>(::_setmode(::_fileno(stream), _O_BINARY));
    // Windows cannot buffer by lines.
    std::setvbuf(stream, nullptr, _IONBF, 0);
  }
  // The console outlives this process.
  static const UINT before = ::GetConsoleOutputCP();
  ::SetConsoleOutputCP(CP_UTF8);
  std::atexit([] { ::SetConsoleOutputCP(before); });
}

void set_default_variable(const char* name, const char* value) {
  if (environment(name).empty()) ::_putenv_s(name, value);
}

void lower_own_priority() { ::SetPriorityClass(::GetCurrentProcess(), BELOW_NORMAL_PRIORITY_CLASS); }

std::optional<size_t> terminal_width(FILE* stream) {
  const HANDLE console = ::GetStdHandle(stream == stdout ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
  CONSOLE_SCREEN_BUFFER_INFO screen{};
  DWORD mode = 0;
  // A console that cannot take escape sequences counts as none.
  if (::GetConsoleScreenBufferInfo(console, &screen) == 0 || ::GetConsoleMode(console, &mode) == 0 ||
      ::SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) == 0)
    return std::nullopt;
  return screen.srWindow.Right - screen.srWindow.Left + 1;
}

}  // namespace hone
