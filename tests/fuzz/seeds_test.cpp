#include "tests/fuzz/readers.hpp"
#include "tests/support/support.hpp"

namespace hone::test {

TEST_CASE_FIXTURE(Sandbox, "each reader takes its seeds, and answers damaged ones with a message at worst") {
  for (const Reader& reader : readers()) {
    for (const Path& seed : files_under(Path(HONE_SOURCE_DIR) / "tests/fuzz/seeds" / reader.name)) {
      const std::string text = read_file(seed);
      CHECK_MESSAGE(try_reader(reader, path(), text).refusal == "", seed.string());
      Random random(stable_hash(text));
      for (size_t i = 0; i < 12 * test_rounds(); ++i) {
        std::string damaged = text;
        damaged.replace(random() % text.size(), random() % 4, text.substr(random() % text.size(), random() % 6));
        const Reading reading = try_reader(reader, path(), damaged);
        CHECK_MESSAGE(!reading.is_fault, reading.refusal, " for ", damaged);
      }
    }
  }
}

}  // namespace hone::test
