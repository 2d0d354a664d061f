#include "tests/support/support.hpp"

#include <sys/wait.h>

#include "kernels/catalogue.hpp"

namespace hone::test {

std::map<std::string, std::string> Sandbox::contents(const Path& name) const {
  std::map<std::string, std::string> files;
  for (const Path& file : files_under(path() / name)) files[relative(file, path() / name).string()] = read_file(file);
  return files;
}

Sandbox::Run Sandbox::run(std::string_view command) const {
  const Path script =
      write(".script", formatted("{}{}\n",
                                 "cd \"$(dirname \"$0\")\"\nPATH='" HONE_BINARY_DIR
                                 "/bin':$PATH\nSOURCE='" HONE_SOURCE_DIR "'\nBUILD='" HONE_BINARY_DIR "'\n"
                                 "export XDG_DATA_HOME=$PWD/data\n"
                                 "faulty() { LD_PRELOAD=$BUILD/lib/libfaulty_driver.so "
                                 "FAULT_LOG=$PWD/calls FAULT_CLOCK=$PWD/.clock \"$@\"; }\n"
                                 "exec >.out 2>.err </dev/null\n",
                                 command));
  const int status = std::system(formatted("bash -e '{}'", script.string()).c_str());  // NOLINT(cert-env33-c)
  return {WEXITSTATUS(status), read_file(path() / ".out"), read_file(path() / ".err")};
}

std::string Sandbox::ok(std::string_view command) const {
  Run result = run(command);
  REQUIRE_MESSAGE(result.status == 0, command, "\n", result.out, result.err);
  return std::move(result.out);
}

size_t count_lines(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::count_if(split(text, "\n"), [&](std::string_view line) {
    return std::ranges::all_of(parts, [&](std::string_view part) { return contains(line, part); });
  });
}

Records csv_records(std::string_view text) {
  Records records;
  CsvRow header;
  for (const std::string_view line : split(text, "\n")) {
    const CsvRow cells = csv_cells(line, ',');
    if (header.empty()) {
      header = cells;
      continue;
    }
    REQUIRE(cells.size() == header.size());
    auto& record = records.emplace_back();
    for (size_t i = 0; i < cells.size(); ++i) record[header[i]] = cells[i];
  }
  return records;
}

const Family& gemm_family() { return kernels::catalogue().named("gemm"); }

Problem gemm_problem(std::string_view text, Precision precision) {
  return gemm_family().routine->parse(precision, Settings::parse(text));
}

Path shared_data(const Path& name) { return Path(HONE_SOURCE_DIR) / "../shared/data" / name; }

}  // namespace hone::test
