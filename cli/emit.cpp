#include "clblast/emit/emit.hpp"

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/importing.hpp"
#include "cli/shared_options.hpp"
#include "cli/spec_options.hpp"
#include "core/error.hpp"
#include "kernels/catalogue.hpp"

namespace hone::cli {
namespace {

constexpr std::array<std::string_view, 4> kFormats = {"hone", "clblast", "clblast-json", "t4"};

void write(const codegen::Output& output, const Path& folder, const Arguments& arguments) {
  output.keep_out_of(database_from(arguments), folder);
  std::ranges::for_each(output.notes, note);
  std::puts(formatted("{} changed in {}.", counted(output.write(folder), "file"), folder.string()).c_str());
}

codegen::Output own_headers(const Path& database, const codegen::FamilyFilter& wanted) {
  codegen::Output output = codegen::standalone_headers(Store(database), kernels::stored_families(), wanted);
  codegen::add_table_headers(output, database, kernels::stored_families(), DiskCache({}), {wanted});
  return output;
}

int emit_spec(const Arguments& arguments, const spec::SpecTarget& target) {
  constexpr std::array<std::string_view, 2> kSpecFormats = {"hone", "t4"};
  const bool is_t4 = arguments.choice("format", kSpecFormats) == "t4";
  if (!arguments.has("out")) throw UsageError("give --out DIR");
  const Database database = current_results(database_from(arguments), target);
  if (database.empty())
    throw Error("{}: has no results for this version of {}", utf8(database_from(arguments)), target.family().name);
  write(is_t4 ? codegen::t4_files(database) : codegen::spec_header(target.spec(), target.family(), database),
        arguments.path("out"), arguments);
  return 0;
}

int run_emit(const Arguments& arguments) {
  if (const auto spec = spec_from(arguments)) return emit_spec(arguments, *spec);
  const std::string format =
      arguments.has("tree") && !arguments.has("format") ? "clblast" : arguments.choice("format", kFormats);
  if (arguments.has("tree") && format != "clblast") throw UsageError("--tree goes with --format clblast");
  if (!arguments.has("tree") && !arguments.has("out"))
    throw UsageError("give --out DIR, or --tree PATH to update a CLBlast checkout");
  const Store store(database_from(arguments));
  codegen::FamilyFilter wanted;
  if (arguments.has("family")) {
    const std::vector<std::string> names = arguments.words("family");
    for (const std::string& name : names) {
      if (kernels::catalogue().find(name) == nullptr && !is_directory(database_from(arguments) / family_name(name)))
        throw Error("{}: has no family '{}'", utf8(database_from(arguments)), excerpt(name));
    }
    wanted = [names](std::string_view family) { return std::ranges::count(names, family, family_name) > 0; };
  }
  if (arguments.has("tree"))
    write(codegen::clblast_tree_update(store, arguments.path("tree"), wanted), arguments.path("tree"), arguments);
  if (!arguments.has("out")) return 0;
  const auto selected = [&] {
    Database database = store.load();
    std::erase_if(database.results(), [&](const auto& entry) { return wanted && !wanted(entry.first.family); });
    return database;
  };
  const codegen::Output output = format == "hone"      ? own_headers(database_from(arguments), wanted)
                                 : format == "clblast" ? codegen::clblast_headers(store, wanted)
                                 : format == "t4"      ? codegen::t4_files(selected())
                                                       : codegen::clblast_json(selected());
  if (output.files.empty()) {
    std::ranges::for_each(output.notes, note);
    throw Error("{}{}", utf8(database_from(arguments)),
                format == "t4"     ? ": has no measured times"
                : format == "hone" ? ": has nothing to generate for these families"
                                   : ": has no measured times of CLBlast's families");
  }
  write(output, arguments.path("out"), arguments);
  return 0;
}

}  // namespace

Command emit_command() {
  return {"emit",
          "Generate headers from a database, or write it in another format",
          "hone emit --db db --format clblast --tree ~/CLBlast",
          {kDatabaseOption,
           {"--out", "DIR", "Where to write"},
           {"--family", "F", "Only these families' files. Default: all", Option::Kind::list},
           {"--format", "NAME", "hone, clblast, clblast-json or t4"},
           kSpecOption,
           kUncheckedOption,
           {"--tree", "PATH", "A CLBlast checkout to update in place"}},
          run_emit};
}

}  // namespace hone::cli
