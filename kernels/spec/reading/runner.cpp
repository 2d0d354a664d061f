#include "kernels/spec/commands.hpp"
#include "kernels/spec/invocation.hpp"
#include "kernels/spec/reading/reader.hpp"

namespace hone::spec {

Words command_from(const Section& section, std::string_view key, const Reading& reading) {
  if (!section.has(key)) return {};
  Words words = section.texts(key);
  if (!section.at(key).is_array() || words.empty() || words.front().empty())
    section.fail(key, R"(is not a list of words, such as ["./bench", "{{n}}"]. No shell is involved)");
  const Spec& spec = reading.spec;
  located(section.place(key),
          [&] { return filled_words(spec, words, scope_of(spec, Point(spec.parameters.size()), {})); });
  return words;
}

void read_runner(const Section& runner, Reading& reading) {
  Spec& spec = reading.spec;
  spec.language = Language::runner;
  if (reading.names.contains(kBuildFolderName))
    runner.fail("Command", "'{}' names the build's folder, so give that parameter or size another name",
                kBuildFolderName);
  spec.runner = {command_from(runner, "Command", reading), command_from(runner, "Build", reading),
                 runner.has("Persistent") && runner.number("Persistent") != 0};
  if (spec.runner.command.empty()) runner.fail("Command", "is missing");
  if (!spec.runner.build.empty() && !mentions(spec.runner.build, kBuildFolderName))
    runner.fail("Build", "has no {{{}}}. Builds run side by side, so each has to write into that folder",
                kBuildFolderName);
  for (const auto& [name, term] : reading.names) {
    const bool is_passed = mentions(spec.runner.command, name);
    if (spec.runner.is_persistent && is_passed)
      runner.fail("Command", "has {{{}}}, but a Persistent program gets its values in each request", name);
    const auto parameter = std::ranges::find(spec.parameters, name, &TuningParameter::name);
    const bool varies = parameter == spec.parameters.end() || parameter->values.size() > 1;
    if (!spec.runner.is_persistent && varies && !is_passed && !mentions(spec.runner.build, name))
      runner.fail("Command", "lacks {{{}}}, so the program would never get that value", name);
  }
  if (spec.runner.is_persistent && mentions(spec.runner.command, kBuildFolderName))
    runner.fail("Command", "has {{{}}}, but a Persistent program gets that folder in each request", kBuildFolderName);
  for (const std::string& file : runner.texts("Sources"))
    spec.tuned.written +=
        located(runner.place("Sources"), [&] { return reading.sources.text_of(reading.path_of(file)); });
}

}  // namespace hone::spec
