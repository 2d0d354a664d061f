#pragma once

#include "cli/command.hpp"
#include "cli/problem_options.hpp"
#include "core/platform/own_process.hpp"
#include "database/selector.hpp"
#include "database/user_database.hpp"
#include "tuner/lab.hpp"
#include "tuner/workload/workload.hpp"

/// Options that several subcommands have, each beside the function that reads it.
namespace hone::cli {

inline constexpr Option kDeviceOption{"--device", "DEVICE",
                                      "An index from hone devices, or part of a name. Default: the first GPU"};
inline constexpr Option kFamilyOption{"--family", "F", "The kernel families, such as gemm", Option::Kind::list};
inline constexpr Option kPrecisionOption{"--precision,-r", "P", "Any of f16 bf16 f32 f64 c32 c64", Option::Kind::list};

inline constexpr Option kInputFormatOption{"--input-format", "NAME",
                                           "Read files of problems only as log, table, yaml or rocfft",
                                           Option::Kind::value, "Files"};
inline constexpr Option kFilesOption{"files", "FILE", "Logs, tables or folders of them", Option::Kind::list};

std::vector<Precision> precisions_from(const Arguments& arguments);
/// Those named, or else all.
std::vector<const Family*> families_from(const Arguments& arguments);

/// Files, suites, or the fields of one problem.
Options workload_options();
[[nodiscard]] bool names_a_workload(const Arguments& arguments);
/// Uses `default_suite` if no problem is named. Reports skipped lines.
std::vector<workload::Item> workload_from(const Arguments& arguments, std::string_view default_suite,
                                          std::span<const Family* const> families);
/// Throws if the file is one that the problems or the database come from.
void refuse_to_overwrite_input(const Path& file, const Arguments& arguments);

Options database_options();
/// For lookup. Without the built-in one, it counts only if it was asked for by name.
UserDatabase user_database(const Arguments& arguments);
/// The folder that this option names, else the user's database, which need not exist yet.
Path folder_or_users(const Arguments& arguments, std::string_view key);
/// The same for --db, in a command that reads it.
Path database_from(const Arguments& arguments);
/// The built-in tables, under the user's database, under --db.
Selector selector_from(const Arguments& arguments);

Options worker_options();
tuner::LabOptions lab_options_from(const Arguments& arguments);

/// As one word of a POSIX shell.
std::string shell_word(std::string_view text);

}  // namespace hone::cli
