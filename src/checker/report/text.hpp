// A path may hold any bytes, but XML takes only valid UTF-8.
#pragma once

#include <clocale>
#include <cwchar>
#include <string>

namespace checker {

inline constexpr const char* replacement_character = "\xEF\xBF\xBD";

// `escape` gives the spelling of each ASCII character.
template <typename Escape>
std::string escaped(const std::string& text, Escape escape) {
  static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t previous = uselocale(utf8);
  std::string result;
  for (std::size_t at = 0; at < text.size();) {
    wchar_t character = 0;
    std::mbstate_t state{};
    const std::size_t length = std::mbrtowc(&character, &text[at], text.size() - at, &state);
    const bool valid =
        length >= 1 && length <= 4 && character <= 0x10FFFF && (character | 1) != 0xFFFF;
    result += !valid        ? replacement_character
              : length == 1 ? escape(text[at])
                            : text.substr(at, length);
    at += valid ? length : 1;
  }
  uselocale(previous);
  return result;
}

}  // namespace checker
