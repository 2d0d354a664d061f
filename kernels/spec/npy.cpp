#include "kernels/spec/npy.hpp"

#include <algorithm>
#include <fstream>

#include "core/error.hpp"
#include "kernels/spec/expression/expression.hpp"

namespace hone::spec {
namespace {

constexpr std::string_view kNpyMagic = "\x93NUMPY";
constexpr size_t kMaxNpyHeaderBytes = 65'536;

struct NpyType {
  std::string_view code;
  ElementType type;
  int64_t parts = 1;
};
constexpr std::array<NpyType, 14> kNpyTypes = {{{"b1", ElementType::u8},
                                                {"i1", ElementType::i8},
                                                {"u1", ElementType::u8},
                                                {"i2", ElementType::i16},
                                                {"u2", ElementType::u16},
                                                {"i4", ElementType::i32},
                                                {"u4", ElementType::u32},
                                                {"i8", ElementType::i64},
                                                {"u8", ElementType::u64},
                                                {"f2", ElementType::f16},
                                                {"f4", ElementType::f32},
                                                {"f8", ElementType::f64},
                                                {"c8", ElementType::f32, 2},
                                                {"c16", ElementType::f64, 2}}};

// The header is a Python dictionary. This is the value of one key, which ends with one of those characters.
Value header_value(std::string_view header, std::string_view key, std::string_view endings) {
  const size_t colon = header.find(':', header.find(formatted("'{}'", key)));
  const size_t end = header.find_first_of(endings, colon);
  if (end == std::string_view::npos) throw Error("its header has no '{}'", key);
  return parse_term(header.substr(colon + 1, end - colon - (header[end] == ')' ? 0 : 1)), {})->evaluate({});
}

ArrayLayout layout_from(std::string_view start) {
  const size_t length_at = kNpyMagic.size() + 2;
  if (!start.starts_with(kNpyMagic) || start.size() < length_at + 4) throw Error("is not a .npy file");
  // Version 1 gives the header's length in two bytes, and later ones in four.
  const ElementType length_type = start[kNpyMagic.size()] == 1 ? ElementType::u16 : ElementType::u32;
  const auto length =
      static_cast<size_t>(decode(length_type, std::as_bytes(std::span(start)).subspan(length_at).data()).real());
  const std::string_view header = start.substr(length_at + element_bytes(length_type), length);

  if (contains(header, "[")) throw Error("holds records, not plain numbers");
  const std::string code = header_value(header, "descr", ",}").string();
  const auto known = std::ranges::find(kNpyTypes, trim(code, "<|="), &NpyType::code);
  if (known == kNpyTypes.end()) throw Error("holds '{}', not little-endian numbers", excerpt(code));
  const Value shape = header_value(header, "shape", ")");
  if (shape.list().size() > 1 && header_value(header, "fortran_order", ",}").truth())
    throw Error("is in Fortran order. Save its ravel() in the order that the kernel expects");
  Value count(known->parts);
  for (const Value& extent : shape.list()) count = spec::apply(Operation::multiply, std::array{count, extent});
  return {known->type, length_at + element_bytes(length_type) + length, count.integer()};
}

}  // namespace

ArrayLayout npy_layout(const Path& file) {
  std::string start(kMaxNpyHeaderBytes, '\0');
  start.resize(std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start)).gcount());
  return located(utf8(file), [&] { return layout_from(start); });
}

}  // namespace hone::spec
