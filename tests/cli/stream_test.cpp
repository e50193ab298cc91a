#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <thread>
#include <utility>

#include "audio/audio_file.h"
#include "cli/workspace.h"

namespace sonant::test {
namespace {

class Pipe {
 public:
  Pipe() { EXPECT_EQ(pipe2(ends_.data(), O_CLOEXEC), 0); }
  ~Pipe() {
    close_reader();
    close_writer();
  }
  int reader() const { return ends_[0]; }
  int writer() const { return ends_[1]; }
  void close_reader() { close(std::exchange(ends_[0], -1)); }
  void close_writer() { close(std::exchange(ends_[1], -1)); }

  void send(std::string_view bytes) const { ASSERT_EQ(write(writer(), bytes.data(), bytes.size()), std::ssize(bytes)); }

  void wait_until_read() const {
    for (int unread = 0; ioctl(reader(), FIONREAD, &unread) == 0 && unread > 0;) std::this_thread::yield();
  }

 private:
  std::array<int, 2> ends_{};
};

class Stream : public Workspace {
 protected:
  static Words command(Index sample_rate) {
    return {"enhance", "run", "--stream", "--rate", std::to_string(sample_rate)};
  }

  // Each piece is read before the next is written.
  Outcome stream(const std::string& bytes, Index sample_rate, std::size_t piece) const {
    Pipe input;
    Program program(command(sample_rate), folder.path(), {.input = input.reader()});
    program.wait_for("latency");
    for (std::size_t first = 0; first < bytes.size(); first += piece) {
      input.send(bytes.substr(first, piece));
      input.wait_until_read();
    }
    input.close_writer();
    return program.finish();
  }
};

TEST_F(Stream, EqualsTheWholeFileHoweverItArrives) {
  ASSERT_TRUE(train().is(0));
  for (const Index sample_rate : {8000, 16'000, 44'100}) {
    const std::vector<float> input = speech_like(sample_rate / 3, sample_rate, 1);
    write_audio(at("in.wav"), input, sample_rate);
    ASSERT_TRUE(run({"enhance", "run", "in.wav", "--out", "out"}).is(0));
    const std::vector<float> whole = read_audio(at("out/in.wav")).samples;
    for (const std::size_t piece : {333, 40'000}) {
      const Outcome outcome = stream(encode_pcm16(input), sample_rate, piece);
      ASSERT_TRUE(outcome.is(0));
      const std::vector<float> streamed = decode_pcm16(outcome.output);
      ASSERT_EQ(streamed.size(), whole.size());
      for (std::size_t i = 0; i < whole.size(); ++i) ASSERT_NEAR(streamed[i], whole[i], 1.0 / 32768) << sample_rate;
    }
  }
}

TEST_F(Stream, SkipsAWavHeader) {
  ASSERT_TRUE(train().is(0));
  const std::vector<float> input = speech_like(3000, rate, 1);
  const Outcome outcome = stream(encode_wav(input, rate), rate, 40'000);
  ASSERT_TRUE(outcome.is(0));
  const std::vector<float> actual = decode_pcm16(outcome.output);
  const std::vector<float> expected = decode_pcm16(stream(encode_pcm16(input), rate, 40'000).output);
  ASSERT_EQ(actual.size(), input.size());
  for (std::size_t i = 0; i < actual.size(); ++i) ASSERT_NEAR(actual[i], expected.at(i), 1.0 / 32768);
}

TEST_F(Stream, SilenceGivesSilence) {
  ASSERT_TRUE(train({"model.target=xi"}).is(0));
  for (const std::size_t bytes : {0, 1, 5001}) {
    const Outcome outcome = stream(std::string(bytes, '\0'), rate, 999);
    EXPECT_TRUE(outcome.is(0, {"latency of 32 ms"}));
    EXPECT_EQ(contains(outcome.messages, "half a sample"), bytes > 0);
    EXPECT_EQ(outcome.output, std::string(bytes / 2 * 2, '\0'));
  }
}

TEST_F(Stream, AnswersEachHopAndEndsQuietlyWhenNobodyListens) {
  ASSERT_TRUE(train().is(0));
  Pipe input, output;
  Program program(command(rate), folder.path(), {.input = input.reader(), .output = output.writer()});
  output.close_writer();
  std::string hop = encode_pcm16(noise_like(256, 1));
  input.send(hop);
  for (int turn = 0; turn < 3; ++turn) {
    input.send(hop);
    ASSERT_EQ(read(output.reader(), hop.data(), hop.size()), std::ssize(hop));
  }
  output.close_reader();
  input.send(hop);
  const Outcome outcome = program.finish();
  EXPECT_TRUE(outcome.is(0));
  EXPECT_TRUE(outcome.messages.ends_with(" ms\n")) << outcome.messages;
}

TEST_F(Stream, RefusesANonCausalModelAndWrongCalls) {
  ASSERT_TRUE(train().is(0));
  ASSERT_TRUE(train({"model.causal=false"}, "ahead").is(0));
  EXPECT_TRUE(run({"enhance", "ahead", "--stream", "--rate", "16000"}).is(2, {"not causal", "model.causal=true"}));
  EXPECT_TRUE(run({"enhance", "run", "--stream"}).is(2, {"needs --rate"}));
  EXPECT_TRUE(run(command(16)).is(2, {"from 1000"}));
  EXPECT_TRUE(run(command(rate) + Words{"--out", "out"}).is(2, {"leave out"}));
}

}  // namespace
}  // namespace sonant::test
