#include "clblast/header_layout.hpp"

#include <algorithm>

#include "clblast/families.hpp"
#include "core/error.hpp"

namespace hone {
namespace {

// Reads the tokens of a C++ initialiser. Commas count as blanks.
class Scanner {
 public:
  Scanner(std::string_view text, size_t start) : text_(text), at_(start) {}

  char peek() {
    while (true) {
      at_ = std::min(text_.size(), text_.find_first_not_of(" \t\r\n,", at_));
      if (!text_.substr(at_).starts_with("//")) break;
      at_ = std::min(text_.size(), text_.find('\n', at_));
    }
    return at_ < text_.size() ? text_[at_] : '\0';
  }

  /// Returns the place of the character.
  size_t expect(char wanted) {
    if (peek() != wanted) fail(formatted("'{}'", wanted));
    return at_++;
  }

  std::string_view word() {
    peek();
    const size_t begin = at_;
    at_ = std::min(text_.size(), text_.find_first_of(" \t\r\n,{}\"=", at_));
    if (at_ == begin) fail("a name");
    return text_.substr(begin, at_ - begin);
  }

  int64_t number() {
    // CLBlast 1.1 wrote its GEMM threshold as a cube, such as 384*384*384.
    const std::string_view text = word();
    const std::string_view side = text.substr(0, text.find('*'));
    const auto value = parse_integer(text == formatted("{}*{}*{}", side, side, side) ? side : text);
    if (!value || *value < 0) fail("a whole number");
    return *value;
  }

  std::string quoted() {
    expect('"');
    std::string value;
    while (at_ < text_.size() && text_[at_] != '"') value += text_[at_] == '\\' ? escaped() : text_[at_++];
    expect('"');
    return value;
  }

  /// Reads braces around `head`, and then a braced list of what `item` reads.
  template <typename Head, typename Item>
  ClblastLayout::Extent block(Head head, Item item) {
    const size_t begin = expect('{');
    head();
    const ClblastLayout::Extent inner = list(item);
    return {begin, expect('}') + 1, inner.list_end, inner.list_is_open};
  }

  template <typename Item>
  ClblastLayout::Extent list(Item item) {
    const size_t begin = expect('{');
    bool is_open = true;
    while (peek() != '}') {
      item();
      const size_t next = text_.find_first_not_of(kBlanks, at_);
      is_open = next != std::string_view::npos && text_[next] == ',';
    }
    const size_t end = expect('}');
    return {begin, end + 1, end, is_open};
  }

  [[noreturn]] void fail(std::string_view wanted) const {
    const auto line = std::ranges::count(text_.substr(0, at_), '\n') + 1;
    throw Error("line {}: expected {}{}", line, wanted,
                at_ < text_.size() ? " at '" + excerpt(text_.substr(at_, 20)) + "'" : ", but the file ends");
  }

 private:
  char escaped() {
    int code = 0;
    int digits = 0;
    for (++at_; digits < 3 && at_ < text_.size() && text_[at_] >= '0' && text_[at_] <= '7'; ++digits)
      code = 8 * code + (text_[at_++] - '0');
    return digits > 0 || at_ == text_.size() ? static_cast<char>(code) : text_[at_++];
  }

  std::string_view text_;
  size_t at_;
};

ClblastLayout::Row scan_row(Scanner& scanner) {
  ClblastLayout::Row row;
  const auto name = [&] {
    if (scanner.word() == "Name") scanner.list([&] { row.name = row_name(scanner.quoted()); });
    scanner.word();
  };
  row.extent = scanner.block(name, [&] { row.values.push_back(scanner.number()); });
  return row;
}

ClblastLayout::Vendor scan_vendor(Scanner& scanner) {
  ClblastLayout::Vendor vendor;
  const auto head = [&] {
    const std::string_view prefix = "kDeviceType";
    const std::string_view type = scanner.word();
    if (!type.starts_with(prefix)) scanner.fail(prefix);
    vendor.type = type.substr(prefix.size());
    vendor.name = scanner.quoted();
  };
  vendor.extent = scanner.block(head, [&] {
    ClblastLayout::Architecture& architecture = vendor.architectures.emplace_back();
    architecture.extent = scanner.block([&] { architecture.name = scanner.quoted(); },
                                        [&] { architecture.rows.push_back(scan_row(scanner)); });
  });
  return vendor;
}

Precision scan_precision(Scanner& scanner) {
  const std::string_view word = scanner.word();
  for (const Precision precision : kPrecisions) {
    const int number = clblast_number(precision);
    if (number != 0 && word == formatted("Precision::k{}", clblast_precision_name(number))) return precision;
  }
  scanner.fail("a precision");
}

}  // namespace

ClblastLayout ClblastLayout::parse(std::string_view text) {
  const size_t start = text.find("DatabaseEntry ");
  if (start == std::string_view::npos) throw Error("holds no DatabaseEntry");
  Scanner scanner(text, std::min(text.size(), text.find('=', start)));
  ClblastLayout layout;
  scanner.expect('=');
  scanner.expect('{');
  layout.entry_name = scanner.quoted();
  layout.precision = scan_precision(scanner);
  scanner.list([&] { layout.parameter_names.push_back(scanner.quoted()); });
  layout.vendor_list = scanner.list([&] { layout.vendors.push_back(scan_vendor(scanner)); });
  scanner.expect('}');
  return layout;
}

}  // namespace hone
