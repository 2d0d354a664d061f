// Runs the programs that a spec names, and reads their replies. Each failure throws a tuner::Rejection.
#pragma once

#include <memory>

#include "core/json.hpp"
#include "core/platform/child_process.hpp"
#include "core/platform/disk_cache.hpp"
#include "kernels/spec/spec.hpp"

namespace hone::spec {

/// Where builds and other files of a run go.
inline Path folder_beside(const DiskCache& cache) { return absolute(Path(cache.folder()) += "-files"); }

/// What a program that answers requests is told about a configuration and a problem.
Json request_for(const Spec& spec, const Scope& scope);

/// One process, started in the spec's folder.
class UserProgram {
 public:
  /// `folder` takes its standard error.
  UserProgram(const Spec& spec, Words words, const Path& folder);
  UserProgram(const UserProgram&) = delete;
  ~UserProgram();

  /// Waits for its end, which must be with status 0.
  void finish_build();
  /// Waits for its end. The reply is the last line.
  Json last_reply();
  /// Sends a line with an id. The reply is the next line that begins with a brace, and has to repeat that id.
  Json ask(Json request);

 private:
  /// Returns how it ended, unless that was with status 0.
  std::string read_to_end();
  [[nodiscard]] std::string complaint() const;

  std::string name_;
  Path errors_;
  std::unique_ptr<PipedProgram> process_;
  std::string output_;
  int64_t requests_ = 0;
};

/// A program that answers many requests. It is started at need, and again after any failure.
class Server {
 public:
  Server(const Spec& spec, const Words& words, Path folder) : spec_(spec), words_(words), folder_(std::move(folder)) {}

  Json ask(Json request);

 private:
  const Spec& spec_;
  const Words& words_;
  Path folder_;
  std::unique_ptr<UserProgram> program_;
};

/// Why a reply says that the result is wrong; empty if it is right. Without a verdict, it throws if one is needed.
std::string fault_in(const Json& reply, bool needs_verdict);

}  // namespace hone::spec
