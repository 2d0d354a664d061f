#include "tuner/journal.hpp"

#include <optional>

#include "core/json.hpp"
#include "core/settings.hpp"

namespace hone::tuner {
namespace {

Json entry_json(std::string_view event, const Journal::Entry& entry, double seconds) {
  return {{"event", event},
          {"seconds", seconds},
          {"family", entry.family},
          {"precision", name(entry.precision)},
          {"problem", entry.problem},
          {"config", entry.config},
          {"time_us", entry.outcome.microseconds},
          {"failure", entry.outcome.failure}};
}

Journal::Entry entry_from(const Json& json, Standing standing) {
  if (!is_config_text(text_member(json, "config"))) throw Error("not a configuration");
  return {text_member(json, "family"),
          parse_precision(text_member(json, "precision")),
          text_member(json, "problem"),
          text_member(json, "config"),
          {standing, number_member(json, "time_us"), text_member(json, "failure")}};
}

}  // namespace

Journal::Journal(const Path& file) : path_(file), file_(open_for_append(file)) {
  if (!file_.try_lock()) {
    throw Error("{}: the same tuning is already running. Wait for it, or choose another --out", file.string());
  }
  const std::string text = read_file(file);
  bytes_ = text.size();
  recover(text);
  if (!text.empty() && !text.ends_with('\n')) append("");
}

void Journal::recover(const std::string& text) {
  std::optional<Entry> unanswered;
  const auto blame_unanswered = [&] {
    if (!unanswered) return;
    unanswered->outcome = Outcome::failed("crash", "the tuner did not survive its first launch");
    recovered_.push_back(*std::exchange(unanswered, std::nullopt));
  };
  for (const std::string_view line : split(text, "\n")) {
    try {
      const Json json = parse_json(line);
      const std::string& event = text_member(json, "event");
      spent_seconds_ = std::max(spent_seconds_, number_member(json, "seconds"));
      if (unanswered && event != "interrupted" &&
          (event == "launching" || optional_text(json, "config") != unanswered->config))
        blame_unanswered();
      unanswered.reset();
      if (event == "launching") unanswered = entry_from(json, Standing::failed);
      for (const Standing standing : {Standing::wrong, Standing::confirmed, Standing::timed, Standing::failed}) {
        if (event == name(standing)) recovered_.push_back(entry_from(json, standing));
      }
    } catch (const std::exception&) {
      // A kill can cut a line short; that measurement is simply made again.
    }
  }
  blame_unanswered();
}

void Journal::append(const std::string& line) {
  if (!file_.write(line + '\n')) throw Error("{}: cannot be written: {}", path_.string(), system_reason());
  bytes_ += line.size() + 1;
}

void Journal::announce_first_launch(const Entry& entry, double seconds) {
  announced_at_ = bytes_;
  append(json_text(entry_json("launching", entry, seconds)));
}

void Journal::record(const Entry& entry, double seconds) {
  append(json_text(entry_json(name(entry.outcome.standing), entry, seconds)));
  announced_at_.reset();
}

void Journal::withdraw_announcement() {
  if (announced_at_) file_.truncate(bytes_ = *std::exchange(announced_at_, std::nullopt));
}

}  // namespace hone::tuner
