// The child is in a job, which ends it and its own children when the parent's handle closes, however the parent ends.
#include "core/platform/child_process.hpp"

#include <algorithm>
#include <array>
#include <csignal>
#include <memory>
#include <vector>

#include "core/error.hpp"
#include "core/platform/random_name.hpp"
#include "core/platform/surroundings.hpp"
#include "core/platform/windows/system.hpp"

namespace hone {
namespace {

// The two handles that the child inherits.
constexpr const char* kConnectionVariable = "HONE_PARENT_PIPES";
constexpr DWORD kPipeBytes = 1U << 20U;
// A process that is on its way out has closed its pipes before it has an exit code.
constexpr DWORD kExitMilliseconds = 2000;
constexpr DWORD kAborted = 0x40000015;

using Block = std::array<char, 4096>;

struct Pipe {
  Descriptor reading, writing;
};

// Only a named pipe can be read with a time limit.
Pipe pipe_with(DWORD reading_flags) {
  const std::wstring name = utf16(formatted("{}{}", R"(\\.\pipe\hone-)", random_name()));
  Descriptor reading =
      owning(::CreateNamedPipeW(name.c_str(), PIPE_ACCESS_INBOUND | FILE_FLAG_FIRST_PIPE_INSTANCE | reading_flags,
                                PIPE_REJECT_REMOTE_CLIENTS, 1, kPipeBytes, kPipeBytes, 0, nullptr));
  Descriptor writing = owning(::CreateFileW(name.c_str(), GENERIC_WRITE, 0, nullptr, OPEN_EXISTING, 0, nullptr));
  if (!reading || !writing) throw Error("cannot make a pipe: {}", system_reason());
  return {std::move(reading), std::move(writing)};
}

std::wstring environment_block(const std::map<std::string, std::string>& overrides) {
  // Windows wants them sorted, whatever their case.
  std::map<std::string, std::wstring> entries;
  const std::unique_ptr<wchar_t, decltype(&::FreeEnvironmentStringsW)> own(::GetEnvironmentStringsW(),
                                                                           ::FreeEnvironmentStringsW);
  for (std::wstring_view entry = own.get(); !entry.empty(); entry = entry.data() + entry.size() + 1)
    entries[upper(utf8(entry.substr(0, entry.find(L'=', 1))))] = entry;
  for (const auto& [name, value] : overrides) entries[upper(name)] = utf16(formatted("{}={}", name, value));
  std::wstring block;
  for (const auto& entry : entries) block += entry.second + L'\0';
  return block;
}

Descriptor deadly_job() {
  Descriptor job = owning(::CreateJobObjectW(nullptr, nullptr));
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
  ::SetInformationJobObject(handle_of(job), JobObjectExtendedLimitInformation, &limits, sizeof limits);
  return job;
}

std::string fault_of(DWORD exit_code) {
  if (exit_code == kAborted) return "Aborted";
  if (exit_code == EXCEPTION_ACCESS_VIOLATION) return "Access violation";
  return exit_code >= 0x80000000U ? formatted("Exception 0x{}", hex(uint64_t{exit_code} << 32U, 8)) : "";
}

// As the C runtime takes it apart again: backslashes count double only before a quote.
std::string command_word(std::string_view word) {
  if (!word.empty() && word.find_first_of(" \t\n\"") == std::string_view::npos) return std::string(word);
  std::string text = "\"";
  size_t backslashes = 0;
  for (const char c : word) {
    if (c == '"') text.append(backslashes + 1, '\\');
    backslashes = c == '\\' ? backslashes + 1 : 0;
    text += c;
  }
  return text.append(backslashes, '\\') + '"';
}

std::wstring command_line(const std::vector<std::string>& words) {
  std::vector<std::string> quoted;
  std::ranges::transform(words, std::back_inserter(quoted), command_word);
  return utf16(join(quoted, " "));
}

// `streams` are its standard input, output and error, or null.
PROCESS_INFORMATION start_process(const std::vector<std::string>& words, const Path& folder,
                                  const std::map<std::string, std::string>& variables, DWORD flags,
                                  std::vector<HANDLE> inherited, std::array<HANDLE, 3> streams) {
  // The list keeps the child from inheriting the pipes of others, which threads may be making just now.
  for (HANDLE handle : inherited) ::SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  SIZE_T list_bytes = 0;
  ::InitializeProcThreadAttributeList(nullptr, 1, 0, &list_bytes);
  std::vector<std::byte> list(list_bytes);
  STARTUPINFOEXW startup{};
  startup.StartupInfo.cb = sizeof startup;
  startup.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
  startup.StartupInfo.hStdInput = streams[0];
  startup.StartupInfo.hStdOutput = streams[1];
  startup.StartupInfo.hStdError = streams[2];
  startup.lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(list.data());
  ::InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &list_bytes);
  ::UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, inherited.data(),
                              inherited.size() * sizeof(HANDLE), nullptr, nullptr);
  std::wstring command = command_line(words);
  std::wstring block = environment_block(variables);
  PROCESS_INFORMATION started{};
  const bool runs = ::CreateProcessW(nullptr, command.data(), nullptr, nullptr, TRUE,
                                     flags | CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT, block.data(),
                                     folder.empty() ? nullptr : folder.c_str(), &startup.StartupInfo, &started) != 0;
  const std::string reason = runs ? "" : system_reason();
  ::DeleteProcThreadAttributeList(startup.lpAttributeList);
  if (!runs) throw Error("cannot start {}: {}", words.at(0), reason);
  return started;
}

ChildProcess::Ending awaited(const Descriptor& process) {
  ::WaitForSingleObject(handle_of(process), INFINITE);
  DWORD code = 0;
  ::GetExitCodeProcess(handle_of(process), &code);
  return {.fault = fault_of(code), .exit_status = static_cast<int>(code)};
}

BOOL WINAPI pass_interruption(DWORD event) { return event == CTRL_C_EVENT; }

// Runs no driver's teardown.
[[noreturn]] void end_now(DWORD exit_code) {
  ::TerminateProcess(::GetCurrentProcess(), exit_code);
  std::abort();
}

LONG WINAPI end_with_exception(EXCEPTION_POINTERS* exception) { end_now(exception->ExceptionRecord->ExceptionCode); }

}  // namespace

ChildProcess::ChildProcess(const Path& executable, const std::string& argument,
                           const std::map<std::string, std::string>& variables)
    : job_(deadly_job()) {
  Pipe requests = pipe_with(0);
  Pipe replies = pipe_with(FILE_FLAG_OVERLAPPED);
  std::map<std::string, std::string> overrides = variables;
  overrides[kConnectionVariable] = formatted("{} {}", requests.reading.number(), replies.writing.number());
  // Without a console, drivers cannot chatter, and Ctrl-C does not look like a crash.
  const PROCESS_INFORMATION started =
      start_process({utf8(executable), argument}, {}, overrides, DETACHED_PROCESS | CREATE_SUSPENDED,
                    {handle_of(requests.reading), handle_of(replies.writing)}, {});
  process_ = owning(started.hProcess);
  ::AssignProcessToJobObject(handle_of(job_), started.hProcess);
  ::ResumeThread(handle_of(owning(started.hThread)));
  requests_ = std::move(requests.writing);
  replies_ = std::move(replies.reading);
}

void ChildProcess::send(std::string_view bytes) const { static_cast<void>(requests_.write(bytes)); }

std::optional<std::string> ChildProcess::receive(std::chrono::milliseconds patience) const {
  Block block;
  const Descriptor arrival = owning(::CreateEventW(nullptr, TRUE, FALSE, nullptr));
  OVERLAPPED reading{};
  reading.hEvent = handle_of(arrival);
  const HANDLE pipe = handle_of(replies_);
  if (::ReadFile(pipe, block.data(), static_cast<DWORD>(block.size()), nullptr, &reading) != 0 ||
      ::GetLastError() == ERROR_IO_PENDING) {
    if (::WaitForSingleObject(reading.hEvent, static_cast<DWORD>(patience.count())) == WAIT_TIMEOUT)
      ::CancelIoEx(pipe, &reading);
    if (DWORD count = 0; ::GetOverlappedResult(pipe, &reading, &count, TRUE) != 0)
      return std::string(block.data(), count);
    if (::GetLastError() == ERROR_OPERATION_ABORTED) return "";
  }
  ::WaitForSingleObject(handle_of(process_), kExitMilliseconds);
  return std::nullopt;
}

ChildProcess::Ending ChildProcess::stop() {
  if (!process_) return {};
  const Descriptor process = std::exchange(process_, {});
  const bool was_running = ::WaitForSingleObject(handle_of(process), 0) == WAIT_TIMEOUT;
  ::TerminateJobObject(handle_of(job_), 1);
  ::TerminateProcess(handle_of(process), 1);
  const Ending ending = awaited(process);
  return was_running ? Ending{.fault = "Killed", .killed = true} : ending;
}

ChildProcess::Ending run_in_foreground(const std::vector<std::string>& words,
                                       const std::map<std::string, std::string>& variables) {
  std::wstring command = command_line(words);
  std::wstring block = environment_block(variables);
  STARTUPINFOW startup{};
  startup.cb = sizeof startup;
  PROCESS_INFORMATION started{};
  if (::CreateProcessW(nullptr, command.data(), nullptr, nullptr, TRUE, CREATE_UNICODE_ENVIRONMENT, block.data(),
                       nullptr, &startup, &started) == 0)
    throw Error("cannot start {}: {}", words.at(0), system_reason());
  const Descriptor process = owning(started.hProcess);
  ::CloseHandle(started.hThread);
  ::SetConsoleCtrlHandler(pass_interruption, TRUE);
  ChildProcess::Ending ending = awaited(process);
  ::SetConsoleCtrlHandler(pass_interruption, FALSE);
  return ending;
}

PipedProgram::PipedProgram(const std::vector<std::string>& words, const Path& folder, const Path& errors) {
  Pipe input = pipe_with(0);
  Pipe output = pipe_with(0);
  const Descriptor error_file = open_for_append(errors);
  const std::array streams = {handle_of(input.reading), handle_of(output.writing), handle_of(error_file)};
  const PROCESS_INFORMATION started =
      start_process(words, folder, {}, CREATE_NO_WINDOW, {streams.begin(), streams.end()}, streams);
  process_ = owning(started.hProcess);
  ::CloseHandle(started.hThread);
  input_ = std::move(input.writing);
  output_ = std::move(output.reading);
}

PipedProgram::~PipedProgram() { ::TerminateProcess(handle_of(process_), 1); }

ChildProcess::Ending PipedProgram::wait() { return awaited(process_); }

std::optional<ParentConnection> ParentConnection::open() {
  const std::string numbers = environment(kConnectionVariable);
  std::vector<Descriptor> pipes;
  for (const std::string_view number : split(numbers)) {
    const HANDLE pipe = LongToHandle(static_cast<long>(parse_integer(number).value_or(-1)));
    if (::GetFileType(pipe) != FILE_TYPE_PIPE) return std::nullopt;
    ::SetHandleInformation(pipe, HANDLE_FLAG_INHERIT, 0);
    pipes.push_back(owning(pipe));
  }
  if (pipes.size() != 2) return std::nullopt;
  // A crash must not wait for someone to close a dialog.
  ::SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
  ::SetUnhandledExceptionFilter(end_with_exception);
  std::signal(SIGABRT, [](int) { end_now(kAborted); });
  return ParentConnection(std::move(pipes[0]), std::move(pipes[1]));
}

std::string ParentConnection::receive() const {
  Block block;
  const ptrdiff_t count = requests_.read(block);
  if (count <= 0) end_now(0);
  return {block.data(), static_cast<size_t>(count)};
}

void ParentConnection::send(std::string_view bytes) const {
  if (!replies_.write(bytes)) end_now(0);
}

}  // namespace hone
