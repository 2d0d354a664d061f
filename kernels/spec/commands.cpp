#include "kernels/spec/commands.hpp"

#include <fmt/args.h>

#include "core/error.hpp"

namespace hone::spec {

Words filled_words(const Spec& spec, const Words& words, const Scope& scope, const Path& build_folder) {
  fmt::dynamic_format_arg_store<fmt::format_context> values;
  const auto add = [&](const std::string& name, const Value& value) {
    values.push_back(fmt::arg(name.c_str(), value.is_string() ? value.string() : value.text()));
  };
  for (size_t i = 0; i < spec.parameters.size(); ++i) add(spec.parameters[i].name, scope[i]);
  for (size_t i = 0; i < spec.sizes.size(); ++i) add(spec.sizes[i].name, scope[spec.size_slot(i)]);
  add(kBuildFolderName, Value(utf8(build_folder)));
  Words filled;
  for (const std::string& word : words) {
    try {
      filled.push_back(vformatted(word, values));
    } catch (const std::runtime_error&) {
      throw Error("'{}' has braces around something that is no parameter, size or '{}'. Write a plain brace twice",
                  excerpt(word), kBuildFolderName);
    }
  }
  return filled;
}

bool mentions(const Words& words, std::string_view name) {
  return std::ranges::any_of(words, [&](const std::string& word) {
    return contains(word, formatted("{{{}}}", name)) || contains(word, formatted("{{{}:", name));
  });
}

Device unseen_device(const Spec& spec, const Identity& identity) {
  constexpr int64_t kPlenty = int64_t{1} << 40U;
  const bool is_cuda = spec.language == Language::cuda;
  return {.identity = identity,
          .reported = identity,
          .max_group_size = is_cuda ? 1024 : kPlenty,
          .local_bytes = is_cuda ? 48 << 10 : kPlenty,
          .global_bytes = kPlenty,
          .max_buffer_bytes = kPlenty,
          .has_fp64 = true};
}

}  // namespace hone::spec
