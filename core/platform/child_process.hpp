// A child process and its parent, who exchange bytes over a private connection.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <map>
#include <optional>
#include <vector>

#include "core/platform/descriptor.hpp"

namespace hone {

/// The parent's side. The child has no standard streams, does not see Ctrl-C, and is killed when this is destroyed.
class ChildProcess {
 public:
  struct Ending {
    /// Such as "Segmentation fault"; empty if the child called exit().
    std::string fault;
    int exit_status = 0;
    /// Killed from outside: by a person, or by the system when memory is short.
    bool killed = false;
  };

  /// `variables` are added to this process's environment. Throws if the child cannot be started.
  ChildProcess(const Path& executable, const std::string& argument,
               const std::map<std::string, std::string>& variables);
  ChildProcess(const ChildProcess&) = delete;
  ~ChildProcess() { stop(); }

  /// If the child is dead, the next receive() shows it.
  void send(std::string_view bytes) const;
  /// What arrives within the time, which may be nothing. No value once the child is gone.
  [[nodiscard]] std::optional<std::string> receive(std::chrono::milliseconds patience) const;
  /// Kills what is left of the child and of its own children.
  Ending stop();

 private:
#ifdef _WIN32
  Descriptor process_, job_;
#else
  int id_ = 0;
#endif
  Descriptor requests_, replies_;
};

/// Runs a program from the PATH with this process's streams, and waits for it. Meanwhile Ctrl-C is for that program
/// alone. No shell is involved. Throws if it cannot be started.
ChildProcess::Ending run_in_foreground(const std::vector<std::string>& words,
                                       const std::map<std::string, std::string>& variables);

/// Somebody else's program, with pipes to its standard input and output. Whatever ends a ChildProcess also ends the
/// programs that it has started this way. It is killed when this is destroyed.
class PipedProgram {
 public:
  /// Starts it in `folder`, with its standard error going to the file `errors`. No shell is involved.
  PipedProgram(const std::vector<std::string>& words, const Path& folder, const Path& errors);
  PipedProgram(const PipedProgram&) = delete;
  ~PipedProgram();

  /// If the program is dead, the next receive() shows it.
  void send(std::string_view bytes) const { static_cast<void>(input_.write(bytes)); }
  void close_input() { input_ = Descriptor(); }
  /// Waits for some of its output. Empty at the end.
  [[nodiscard]] std::string receive() const {
    std::array<char, 4096> block{};
    return {block.data(), static_cast<size_t>(std::max<ptrdiff_t>(output_.read(block), 0))};
  }
  ChildProcess::Ending wait();

 private:
#ifdef _WIN32
  Descriptor process_;
#else
  int id_ = 0;
#endif
  Descriptor input_, output_;
};

/// The child's side. From now on the process ends when its parent does, even if it hangs.
class ParentConnection {
 public:
  /// Empty unless a ChildProcess started this process.
  static std::optional<ParentConnection> open();

  /// Waits for bytes. Both end the process if the parent is gone.
  [[nodiscard]] std::string receive() const;
  void send(std::string_view bytes) const;

 private:
  ParentConnection(Descriptor requests, Descriptor replies)
      : requests_(std::move(requests)), replies_(std::move(replies)) {}

  Descriptor requests_, replies_;
};

}  // namespace hone
