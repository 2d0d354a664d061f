#pragma once

#include <memory>

#include "core/json.hpp"

// Result files hold millions of rows, too many to keep as Json. They are parsed into one flat array, and only their few
// other members are converted.
namespace hone {

/// A value in a BulkJson. Those inside it follow it directly; an object holds its keys and values in turn.
class BulkValue {
 public:
  struct Member {
    std::string_view key;
    const BulkValue& value;
  };

  template <bool OverMembers>
  struct Iterator {
    const BulkValue* at;

    decltype(auto) operator*() const {
      if constexpr (OverMembers) {
        return Member{at->text(), at[1]};
      } else {
        return *at;
      }
    }
    void operator++() { at = (OverMembers ? at + 1 : at)->next(); }
    bool operator==(const Iterator&) const = default;
  };

  template <bool OverMembers>
  struct Range {
    const BulkValue *first, *last;

    [[nodiscard]] Iterator<OverMembers> begin() const { return {first}; }
    [[nodiscard]] Iterator<OverMembers> end() const { return {last}; }
  };

  [[nodiscard]] bool is_object() const { return kind_ == Kind::object; }
  [[nodiscard]] bool is_array() const { return kind_ == Kind::array; }
  [[nodiscard]] bool is_string() const { return kind_ == Kind::string; }
  [[nodiscard]] bool is_count() const { return kind_ == Kind::integer && integer_ >= 0; }
  [[nodiscard]] bool is_number() const { return kind_ == Kind::integer || kind_ == Kind::real; }

  /// These are empty, or 0, for a value of another kind.
  [[nodiscard]] std::string_view text() const { return is_string() ? std::string_view(text_, size_) : ""; }
  [[nodiscard]] int64_t integer() const { return kind_ == Kind::integer ? integer_ : 0; }
  [[nodiscard]] double number() const { return kind_ == Kind::real ? real_ : static_cast<double>(integer()); }
  [[nodiscard]] Range<false> elements() const { return {this + 1, is_array() ? next() : this + 1}; }
  [[nodiscard]] Range<true> members() const { return {this + 1, is_object() ? next() : this + 1}; }

  /// Null if there is no such member. Of two with one key, the last counts, as in a Json.
  [[nodiscard]] const BulkValue* find(std::string_view key) const {
    const BulkValue* found = nullptr;
    for (const Member member : members()) found = member.key == key ? &member.value : found;
    return found;
  }

  /// The lists and objects under the keys in `emptied` are left empty.
  [[nodiscard]] Json converted(std::initializer_list<std::string_view> emptied = {}) const;

 private:
  friend class BulkJson;
  enum class Kind : uint8_t { null, boolean, integer, real, string, array, object };

  [[nodiscard]] const BulkValue* next() const { return this + 1 + (kind_ >= Kind::array ? size_ : 0); }

  Kind kind_ = Kind::null;
  /// The bytes of a string, or all values inside a list or an object.
  uint32_t size_ = 0;
  union {
    int64_t integer_ = 0;
    double real_;
    const char* text_;
  };
};

/// A parsed text.
class BulkJson {
 public:
  /// Throws the same errors as parse_json(). It also reads Python's NaN and Infinity, as null.
  static BulkJson parse(const std::string& text);

  [[nodiscard]] const BulkValue& root() const { return values_.front(); }

  /// For the parser, which adds the values in order.
  explicit BulkJson(const std::string& text);
  BulkJson(BulkJson&&) = default;
  void add_null() { values_.emplace_back(); }
  void add_boolean(bool value) { add(BulkValue::Kind::boolean).integer_ = value ? 1 : 0; }
  void add_integer(int64_t value) { add(BulkValue::Kind::integer).integer_ = value; }
  void add_real(double value) { add(BulkValue::Kind::real).real_ = value; }
  void add_string(std::string_view text) {
    BulkValue& value = add(BulkValue::Kind::string);
    value.text_ = strings_.data() + strings_.size();
    value.size_ = static_cast<uint32_t>(text.size());
    strings_.insert(strings_.end(), text.begin(), text.end());
  }
  /// False if that nests too deep.
  [[nodiscard]] bool open(bool is_object) {
    open_.push_back(values_.size());
    add(is_object ? BulkValue::Kind::object : BulkValue::Kind::array);
    return open_.size() <= kMaxJsonDepth;
  }
  void close() {
    values_[open_.back()].size_ = static_cast<uint32_t>(values_.size() - open_.back() - 1);
    open_.pop_back();
  }

 private:
  BulkValue& add(BulkValue::Kind kind) {
    values_.emplace_back().kind_ = kind;
    return values_.back();
  }

  std::vector<BulkValue> values_;
  /// Has room for the whole text, so it never moves.
  std::vector<char> strings_;
  std::vector<size_t> open_;
};

/// Prints one value on each line.
class BulkWriter {
 public:
  BulkWriter();
  ~BulkWriter();

  void open();
  void open(std::string_view key) {
    text(key);
    open();
  }
  void close();
  void open_list(std::string_view key);
  void close_list();
  /// A key or a value, which must be valid UTF-8.
  void text(std::string_view value);
  void number(double value);
  void member(std::string_view key, const Json& value) {
    text(key);
    write(value);
  }
  [[nodiscard]] std::string printed() const;

 private:
  struct Printer;

  void write(const Json& value);

  std::unique_ptr<Printer> printer_;
};

}  // namespace hone
