#include "tuner/spec/user_programs.hpp"

#include <fstream>

#include "core/platform/random_name.hpp"
#include "kernels/spec/commands.hpp"
#include "tuner/workers/backend.hpp"

namespace hone::spec {
namespace {

using tuner::Rejection;

// Of a program's output, and of its errors, only so much of the end is kept.
constexpr size_t kKeptOutputBytes = 1 << 16;
constexpr size_t kMessageBytes = 300;

void keep_end(std::string& text) { text.erase(0, text.size() - std::min(text.size(), kKeptOutputBytes)); }

std::string_view last_line(std::string_view text) {
  text = trim(text);
  return without_byte_order_mark(text.substr(text.rfind('\n') + 1));
}

Json reply_in(std::string_view line) {
  Json reply;
  try {
    reply = parse_json(line);
  } catch (const Error&) {
    reply = nullptr;
  }
  if (!reply.is_object()) throw Rejection("reply", formatted("'{}' is not a JSON object", excerpt(line)));
  return reply;
}

Json json_of(const Value& value) {
  if (value.is_string()) return value.string();
  return value.is_integer() ? Json(value.integer()) : Json(value.number());
}

}  // namespace

Json request_for(const Spec& spec, const Scope& scope) {
  Json request = {{"parameters", Json::object()}, {"sizes", Json::object()}};
  for (size_t i = 0; i < spec.parameters.size(); ++i)
    request["parameters"][spec.parameters[i].name] = json_of(scope[i]);
  for (size_t i = 0; i < spec.sizes.size(); ++i)
    request["sizes"][spec.sizes[i].name] = json_of(scope[spec.size_slot(i)]);
  return request;
}

UserProgram::UserProgram(const Spec& spec, Words words, const Path& folder)
    : name_(utf8(path_from_utf8(words.at(0)).filename())), errors_(folder / ("errors-" + random_name())) {
  const Path home = absolute(spec.file).parent_path();
  if (const Path program = path_from_utf8(words[0]); program.has_parent_path()) words[0] = utf8(home / program);
  make_folder(folder);
  process_ = std::make_unique<PipedProgram>(words, home, errors_);
}

UserProgram::~UserProgram() {
  process_.reset();
  std::error_code absent;
  remove(errors_, absent);
}

std::string UserProgram::complaint() const {
  std::ifstream file(errors_, std::ios::binary | std::ios::ate);
  std::string text(std::min<size_t>(std::max<std::streamoff>(file.tellg(), 0), kKeptOutputBytes), '\0');
  file.seekg(-std::ssize(text), std::ios::end).read(text.data(), std::ssize(text));
  // Some compilers complain on standard output.
  const std::string both = text + '\n' + output_;
  if (contains(lower(both), "error")) return ": " + first_complaint(both);
  return last_line(text).empty() ? "" : ": " + excerpt(last_line(text), kMessageBytes);
}

std::string UserProgram::read_to_end() {
  process_->close_input();
  for (std::string more = process_->receive(); !more.empty(); more = process_->receive()) keep_end(output_ += more);
  const ChildProcess::Ending ending = process_->wait();
  if (ending.fault.empty() && ending.exit_status == 0) return "";
  return formatted("{} ended with {}", name_,
                   ending.fault.empty() ? formatted("status {}", ending.exit_status) : ending.fault);
}

void UserProgram::finish_build() {
  if (const std::string ending = read_to_end(); !ending.empty()) throw Rejection("compile", ending + complaint());
}

Json UserProgram::last_reply() {
  if (const std::string ending = read_to_end(); !ending.empty()) throw Rejection("crash", ending + complaint());
  if (last_line(output_).empty()) throw Rejection("reply", formatted("{} printed nothing{}", name_, complaint()));
  return reply_in(last_line(output_));
}

Json UserProgram::ask(Json request) {
  request["id"] = ++requests_;
  process_->send(json_text(request) + '\n');
  while (true) {
    for (size_t end = output_.find('\n'); end != std::string::npos; end = output_.find('\n')) {
      const std::string line(last_line(output_.substr(0, end)));
      output_.erase(0, end + 1);
      if (!line.starts_with('{')) continue;
      Json reply = reply_in(line);
      // Otherwise one line too many would give each later time to the wrong configuration.
      if (reply.value("id", Json()) != request["id"])
        throw Rejection("reply", formatted("'{}' lacks the id of its request", excerpt(line)));
      return reply;
    }
    const std::string more = process_->receive();
    if (more.empty()) break;
    keep_end(output_ += more);
  }
  const std::string ending = read_to_end();
  throw Rejection("crash", (ending.empty() ? name_ + " ended without a reply" : ending) + complaint());
}

Json Server::ask(Json request) {
  std::unique_ptr<UserProgram> program = std::move(program_);
  if (!program)
    program = std::make_unique<UserProgram>(spec_, filled_words(spec_, words_, Scope(spec_.index_slot())), folder_);
  Json reply = program->ask(std::move(request));
  // A kernel that failed may have left its process in any state.
  if (reply.value("error", Json()).is_null() && reply.value("correct", Json()) != false) program_ = std::move(program);
  return reply;
}

std::string fault_in(const Json& reply, bool needs_verdict) {
  const Json verdict = reply.value("correct", Json());
  const Json error = reply.value("error", Json());
  const std::string reason = error.is_null() ? "" : excerpt(plain_text(error), kMessageBytes);
  if (verdict == false) return reason.empty() ? "the program says that its result is wrong" : reason;
  if (!error.is_null()) throw Rejection("launch", reason);
  if (verdict != true && (needs_verdict || !verdict.is_null()))
    throw Rejection("reply", formatted(R"('{}' lacks "correct": true or false)", excerpt(json_text(reply))));
  return "";
}

}  // namespace hone::spec
