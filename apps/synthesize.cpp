#include "command.h"
#include "hifigan/vocoding.h"
#include "tacotron2/synthesis.h"
#include "tagger/prosody.h"
#include "train/setup.h"

namespace sonant::apps {

Command synthesize_command() {
  struct Request : tacotron2::SynthesisRequest {
    fs::path model, vocoder, prosody;
    std::optional<std::string> window;
    std::string device;
  };
  const auto request = std::make_shared<Request>();
  return {
      "synthesize",
      "Speak a text",
      "sonant synthesize run --text \"Hello, world.\" --out hello.wav",
      {model_argument(request->model),
       {"--text", &request->text, "What to say; phonemes or pinyin go in braces"},
       {"--file", &request->file, "Or a text file of any length"},
       {"--out", &request->out, "The WAV file to write"},
       {"--show-text", &request->shows_text, "Print the words as they will be spoken; --out is then optional"},
       {"--strict", &request->is_strict, "Fail if any text cannot be spoken, instead of skipping it"},
       {"--vocoder", &request->vocoder, "A HiFi-GAN with the voice's audio settings, in place of Griffin-Lim"},
       {"--speaker", &request->speaker, "Whose voice, if the model has several"},
       {"--prosody", &request->prosody, "A tagger that puts break marks into Mandarin text"},
       {"--mel", &request->mel, "Also write the mel spectrogram: to this .npy file, or else beside --out"},
       {"--window", &request->window, "How many tokens attention may move ahead in a step; 0 for no limit"},
       {"--seed", &request->seed, "Another seed gives another reading"},
       force_argument(request->force),
       device_argument(request->device)},
      [=] {
        if (request->out.empty() && (!request->shows_text || request->mel))
          throw UsageError("--out is required; give the WAV file to write, or --show-text alone to print the reading");
        std::vector<std::string> overrides;
        if (request->window) overrides.push_back("synthesis.window=" + *request->window);
        const auto breaks = request->prosody.empty() ? nullptr : load_model(request->prosody, {}, request->device);
        if (breaks)
          request->add_breaks = std::bind_front(tagger::add_breaks, std::cref(tagger::prosody_model(*breaks)));
        const auto vocoder = request->vocoder.empty() ? nullptr : load_model(request->vocoder, {}, request->device);
        if (vocoder) request->vocoder_for = std::bind_front(hifigan::vocoder_for, std::cref(*vocoder));
        tacotron2::synthesize(*load_model(request->model, overrides, request->device), *request);
        return ExitStatus::done;
      }};
}

}  // namespace sonant::apps
