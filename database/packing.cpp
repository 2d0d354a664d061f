#include "database/packing.hpp"

#include <utility>

#include "core/text.hpp"

namespace hone {
namespace {

// Seven bits to a byte, the lowest first.
void put(std::string& bytes, uint64_t value) {
  for (; value >= 0x80; value >>= 7U) bytes.push_back(static_cast<char>(value | 0x80U));
  bytes.push_back(static_cast<char>(value));
}

void put_signed(std::string& bytes, int64_t value) { put(bytes, value < 0 ? -2 * value - 1 : 2 * value); }

void put_piece(std::string& bytes, std::string_view piece) {
  put(bytes, piece.size());
  bytes += piece;
}

struct Cursor {
  std::string_view bytes;

  uint64_t take() {
    uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
      const auto byte = static_cast<uint8_t>(take_bytes(1).at(0));
      value |= uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return value;
    }
  }
  uint32_t take_index() { return static_cast<uint32_t>(take()); }
  int64_t take_signed() {
    const auto value = static_cast<int64_t>(take());
    return value % 2 == 0 ? value / 2 : -(value + 1) / 2;
  }
  std::string_view take_bytes(size_t count) {
    const std::string_view taken = bytes.substr(0, count);
    bytes.remove_prefix(taken.size());
    return taken;
  }
  std::string_view take_piece() { return take_bytes(take()); }
};

// A limit has three significant digits.
void put_limit(std::string& bytes, double limit) {
  const std::string text = formatted("{:.2e}", limit);
  put(bytes, parse_integer(text.substr(0, 1) + text.substr(2, 2)).value());
  put_signed(bytes, std::stoi(text.substr(5)) - 2);
}

double take_limit(Cursor& in) {
  const uint64_t digits = in.take();
  return parse_number(formatted("{}e{}", digits, in.take_signed())).value();
}

// A leaf is its number of choices, and a question is 0. Places are counted from the rule's own, so most take a byte.
void put_rules(std::string& bytes, const Table& table) {
  put(bytes, table.rules.size());
  for (int64_t place = 0; const Rule& rule : table.rules) {
    put(bytes, rule.choices.count);
    for (const uint32_t choice : table.choices.subspan(rule.choices.first, rule.choices.count)) put(bytes, choice);
    if (rule.choices.count == 0) {
      uint64_t powers = 0;
      for (const int8_t power : rule.condition.powers) powers = 3 * powers + (power + 1);
      put(bytes, powers);
      put_limit(bytes, rule.condition.limit);
      put_signed(bytes, rule.yes - place);
      put_signed(bytes, rule.no - place);
    }
    ++place;
  }
}

void take_rules(Cursor& in, std::vector<Rule>& rules, std::vector<uint32_t>& choices) {
  rules.resize(in.take());
  for (int64_t place = 0; Rule & rule : rules) {
    rule.choices = {static_cast<uint32_t>(choices.size()), in.take_index()};
    for (uint32_t i = 0; i < rule.choices.count; ++i) choices.push_back(in.take_index());
    if (rule.choices.count == 0) {
      auto powers = static_cast<int>(in.take());
      for (size_t axis = HONE_RULE_SIZES; axis-- > 0; powers /= 3)
        rule.condition.powers[axis] = static_cast<int8_t>(powers % 3 - 1);
      rule.condition.limit = take_limit(in);
      rule.yes = static_cast<uint32_t>(place + in.take_signed());
      rule.no = static_cast<uint32_t>(place + in.take_signed());
    }
    ++place;
  }
}

// About half were not measured, so every eight begin with a bit for each that was.
void put_corrections(std::string& bytes, std::span<const Correction> corrections) {
  put(bytes, corrections.size());
  size_t mask = 0;
  for (size_t i = 0; i < corrections.size(); ++i) {
    if (i % 8 == 0) {
      mask = bytes.size();
      bytes.push_back(0);
    }
    if (corrections[i] == kUnmeasured) continue;
    bytes[mask] = static_cast<char>(bytes[mask] | 1 << i % 8);
    bytes.push_back(static_cast<char>(corrections[i]));
  }
}

void take_corrections(Cursor& in, std::vector<Correction>& corrections) {
  corrections.assign(in.take(), kUnmeasured);
  unsigned mask = 0;
  for (size_t i = 0; i < corrections.size(); ++i) {
    if (i % 8 == 0) mask = static_cast<uint8_t>(in.take_bytes(1).at(0));
    if ((mask >> i % 8 & 1U) != 0) corrections[i] = static_cast<Correction>(in.take_bytes(1).at(0));
  }
}

}  // namespace

void TablePacker::put_text(std::string& bytes, std::string_view text) { put(bytes, id_of(text)); }

uint32_t TablePacker::id_of(std::string_view text) {
  const auto [known, is_new] = text_ids_.try_emplace(std::string(text), text_ids_.size());
  if (is_new) put_piece(texts_, text);
  return known->second;
}

// Devices are mostly tuned on the same problems, whose texts then follow each other.
void TablePacker::put_rows(std::string& bytes, std::span<const ExactRow> rows) {
  put(bytes, rows.size());
  int64_t last = 0;
  for (const ExactRow& row : rows) {
    std::string problem;
    for (const int64_t size : row.sizes) put(problem, size);
    const int64_t id = id_of(problem.append(row.problem));
    put_signed(bytes, id - std::exchange(last, id));
    put(bytes, row.config);
  }
}

void TablePacker::add(const Table& table, std::span<const Group> groups) {
  std::string bytes;
  put(bytes, table.configs.size());
  for (const std::string_view config : table.configs) put_text(bytes, config);
  put(bytes, table.entries.size());
  for (const Entry& entry : table.entries) {
    put_text(bytes, entry.variant);
    for (const uint32_t value : {entry.rows.first, entry.rows.count, entry.root, entry.models.first, entry.models.count,
                                 uint32_t{entry.is_capped}, entry.barred.first, entry.barred.count})
      put(bytes, value);
  }
  put_rows(bytes, table.rows);
  put_rules(bytes, table);
  put(bytes, table.models.size());
  for (const CostModel& model : table.models) {
    put(bytes, 2 * model.config + (model.in_set ? 1 : 0));
    put(bytes, model.first_correction);
  }
  put_corrections(bytes, table.corrections);
  put(bytes, table.listed.size());
  for (const uint32_t config : table.listed) put(bytes, config);

  put_piece(tables_, bytes);
  put(tables_, groups.size());
  for (const auto& [identity, traits] : groups) {
    for (const std::string* text : {&identity.type, &identity.vendor, &identity.architecture, &identity.name, &traits})
      put_text(tables_, *text);
  }
}

std::string TablePacker::bytes() const {
  std::string bytes;
  put_piece(bytes, texts_);
  return bytes + tables_;
}

PackedTables::PackedTables(std::string bytes, std::string_view family, Precision precision)
    : bytes_(std::move(bytes)), family_(family), precision_(precision) {
  Cursor in{bytes_};
  for (Cursor texts{in.take_piece()}; !texts.bytes.empty();) texts_.push_back(texts.take_piece());
  const auto text = [&] { return std::string(texts_.at(in.take())); };
  while (!in.bytes.empty()) {
    const std::string_view table = in.take_piece();
    for (size_t left = in.take(); left > 0; --left) {
      groups_.push_back({{text(), text(), text(), text()}, text()});
      packed_.push_back(table);
    }
  }
}

const Table& PackedTables::table(size_t group, const Group& name) const {
  const std::lock_guard lock(mutex_);
  Unpacked& known = unpacked_[{group, name}];
  if (known.table.family.empty()) unpack(packed_.at(group), unpacked_.find({group, name})->first.second, known);
  return known.table;
}

void PackedTables::unpack(std::string_view bytes, const Group& name, Unpacked& into) const {
  Cursor in{bytes};
  into = {};
  into.configs.resize(in.take());
  for (std::string_view& config : into.configs) config = texts_.at(in.take());
  into.entries.resize(in.take());
  const Identity& group = name.identity;
  for (Entry& entry : into.entries) {
    entry = {precision_,
             texts_.at(in.take()),
             group.type,
             group.vendor,
             group.architecture,
             group.name,
             {in.take_index(), in.take_index()},
             in.take_index(),
             {in.take_index(), in.take_index()},
             name.traits,
             in.take() != 0,
             {in.take_index(), in.take_index()}};
  }
  into.rows.resize(in.take());
  for (int64_t id = 0; ExactRow & row : into.rows) {
    Cursor problem{texts_.at(id += in.take_signed())};
    for (int64_t& size : row.sizes) size = static_cast<int64_t>(problem.take());
    row.problem = problem.bytes;
    row.config = in.take_index();
  }
  take_rules(in, into.rules, into.choices);
  into.models.resize(in.take());
  for (CostModel& model : into.models) {
    const uint32_t both = in.take_index();
    model = {both / 2, in.take_index(), both % 2 == 1};
  }
  take_corrections(in, into.corrections);
  into.listed.resize(in.take());
  for (uint32_t& config : into.listed) config = in.take_index();
  into.table = {family_,      into.entries, into.rows,        into.rules, into.choices,
                into.configs, into.models,  into.corrections, into.listed};
}

}  // namespace hone
