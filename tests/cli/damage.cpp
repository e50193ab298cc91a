#include "cli/damage.h"

#include <sndfile.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "io/npy.h"
#include "support/audio_files.h"
#include "support/files.h"

namespace sonant::test {
namespace {

constexpr Index rate = 16'000, usual = 12'000;

using Damages = std::vector<std::pair<std::string, std::function<void()>>>;

template <class Item>
Item one_of(const std::vector<Item>& items, Random& random) {
  return items[random.below(std::ssize(items))];
}

void add_any(Damages& damages, const fs::path& file, Random& random) {
  const auto rename = [&](const std::string& start) {
    fs::rename(file, file.parent_path() / (start + file.filename().string()));
  };
  damages.insert(damages.end(),
                 {{"removed", [&] { fs::remove(file); }},
                  {"emptied", [&] { fs::resize_file(file, 0); }},
                  {"cut short", [&] { fs::resize_file(file, random.below(static_cast<Index>(fs::file_size(file)))); }},
                  {"a folder", [&] { fs::remove(file), fs::create_directory(file); }},
                  {"a broken link", [&] { fs::remove(file), fs::create_symlink("nowhere", file); }},
                  {"a long name", [&, rename] { rename(std::string(255 - file.filename().string().size(), 'a')); }},
                  {"an odd name", [rename] { rename("=\xFC \"\n"); }},
                  {"a changed byte", [&] {
                     std::string bytes = read_bytes(file);
                     bytes[random.below(std::min<Index>(std::ssize(bytes), 200))] = static_cast<char>(random.bits());
                     write_bytes(file, bytes);
                   }}});
}

void add_audio(Damages& damages, const fs::path& file, Random& random) {
  const auto write = [&](const std::vector<float>& samples, Index its_rate = rate, int channels = 1) {
    write_audio(file, samples, its_rate, channels, SF_FORMAT_WAV | SF_FORMAT_FLOAT);
  };
  const auto with_sample = [&, write](std::vector<float> samples, float value) {
    samples[random.below(std::ssize(samples))] = value;
    write(samples);
  };
  damages.insert(
      damages.end(),
      {{"another length",
        [&, write] { write(noise_like(one_of<Index>({1, 160, 1599, 1600, 1601, 4000, 6401, 6 * rate}, random), 1)); }},
       {"another rate",
        [&, write] { write(noise_like(usual, 1), one_of<Index>({999, 1000, 8000, 22'050, 768'000}, random)); }},
       {"stereo", [write] { write(noise_like(2 * usual, 1), rate, 2); }},
       {"constant", [&, write] { write(std::vector(usual, one_of<float>({0, 1e-30F, 1.1e-4F, -1, 99}, random))); }},
       {"a click in silence", [with_sample] { with_sample(std::vector<float>(usual), 1); }},
       {"a wild sample",
        [&, with_sample] { with_sample(noise_like(usual, 1), one_of<float>({NAN, INFINITY, 1e30F, -100}, random)); }},
       {"also as FLAC", [&] { write_audio(fs::path(file).replace_extension(".flac"), noise_like(usual, 1), rate); }}});
}

void add_array(Damages& damages, const fs::path& file, Random& random) {
  const auto with_value = [&] {
    const NpyFile array(file);
    std::vector<float> values = array.floats();
    values[random.below(std::ssize(values))] = one_of<float>({NAN, 3e38F, 1e20F, -999, -1, 0, 0.5F}, random);
    write_npy(file, values, array.shape());
  };
  const auto with_shape = [&] {
    const auto shape =
        one_of<std::vector<Index>>({{}, {0}, {1}, {500}, {0, 20}, {1, 20}, {20, 60}, {1, 60, 20}}, random);
    Index count = 1;
    for (const Index extent : shape) count *= extent;
    write_npy(file, std::vector(count, 1.0F), shape);
  };
  for (int copy = 0; copy < 4; ++copy)
    damages.insert(damages.end(), {{"a wild value", with_value}, {"another shape", with_shape}});
}

void add_text(Damages& damages, const fs::path& file, Random& random) {
  // `edit` gets a line with its end.
  const auto on_a_line = [&](const std::function<std::string(std::string)>& edit) {
    return [&, edit] {
      std::string text = read_bytes(file);
      const std::size_t start = text.substr(0, random.below(std::ssize(text))).rfind('\n') + 1;
      const std::size_t size = std::min(text.find('\n', start), text.size() - 1) + 1 - start;
      write_bytes(file, text.replace(start, size, edit(text.substr(start, size))));
    };
  };
  const auto insert = [&](std::string line) {
    const std::vector<std::string> strays{"|",
                                          "\t",
                                          " ",
                                          "\n",
                                          "\"",
                                          "{",
                                          "#",
                                          "#9",
                                          "../",
                                          "12",
                                          "1e308",
                                          "-",
                                          "☃",
                                          "好",
                                          "\xFC",
                                          "\u0301",
                                          "\u200B",
                                          std::string(1, '\0'),
                                          std::string(400, 'a'),
                                          std::string(100'001, 'a')};
    return line.insert(random.below(std::ssize(line)), one_of(strays, random));
  };
  damages.insert(damages.end(), {{"a line lost", on_a_line([](const std::string&) { return ""; })},
                                 {"a line twice", on_a_line([](const std::string& line) { return line + line; })},
                                 {"a line cut", on_a_line([&](const std::string& line) {
                                    return line.substr(0, random.below(std::ssize(line))) + "\n";
                                  })}});
  damages.insert(damages.end(), 8, {"something typed in", on_a_line(insert)});
}

}  // namespace

std::string damage(const fs::path& file, Random& random) {
  Damages damages;
  add_any(damages, file, random);
  (file.extension() == ".wav" ? add_audio : file.extension() == ".npy" ? add_array : add_text)(damages, file, random);
  const auto [name, apply] = one_of(damages, random);
  apply();
  return name;
}

}  // namespace sonant::test
