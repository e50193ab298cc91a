#include "deepxi/settings.h"

#include <fmt/core.h>

#include <cmath>

#include "audio/spectral_stream.h"

namespace sonant::deepxi {

void AugmentSettings::declare(Schema& schema) {
  schema.add("augment.min_level", min_level, "The lowest change of a training mixture's level, in dB.")
      .at_least(-60)
      .at_most(40);
  schema.add("augment.max_level", max_level, "The highest; changes are drawn uniformly between the two.")
      .at_least(-60)
      .at_most(40);
  schema.add("augment.max_noises", max_noises, "A training mixture has from one to this many noises.")
      .at_least(1)
      .at_most(8);
  schema.add("augment.impulse_responses", impulse_responses,
             "A folder of room responses, to reverberate training speech.");
  schema.add("augment.reverb_share", reverb_share, "The share of mixtures that get one of them.")
      .at_least(0)
      .at_most(1);
  schema
      .add("augment.band_limit_probability", band_limit_probability,
           "The probability that a training mixture is band-limited, as by a telephone line or a lower sample rate.")
      .at_least(0)
      .at_most(1);
  schema.add_rule({"augment.min_level", "augment.max_level"}, [this] {
    return min_level <= max_level
               ? ""
               : fmt::format("augment.min_level is {}, but must not be above augment.max_level, which is {}", min_level,
                             max_level);
  });
}

void Settings::declare(Schema& schema) {
  schema.add("data.speech", speech,
             "Clean training speech, searched at any depth; by default `train_clean_speech` in `data.root`.");
  schema.add("data.noise", noise, "Training noise; by default `train_noise`.");
  schema.add("data.noisy", noisy,
             "In place of noise, the training speech with noise in it, under the same names; by default "
             "`train_noisy_speech`.");
  schema.add("data.remix", remix, "Whether the speech of such a pair gets any pair's noise, at a new SNR.");
  schema
      .add("data.valid_speakers", valid_speakers,
           "With no validation split, hold out this many speakers in place of `data.valid_share`.")
      .at_least(0);
  schema.add("data.crop_held_out", crop_held_out,
             "Whether validation scores one crop of each held-out speech file, which is faster, instead of all of it.");
  schema.add("data.valid_speech", valid_speech,
             "Validation speech, named `<speech>_<noise>_<SNR>dB`; by default `val_clean_speech`.");
  schema.add("data.valid_noise", valid_noise,
             "Validation noise, with the same names and lengths; by default `val_noise`.");
  schema.add("data.test_speech", test_speech, "Clean test speech; by default `test_clean_speech`.");
  schema.add("data.test_noisy", test_noisy, "Noisy test speech; by default `test_noisy_speech`.");
  schema.add("data.crop_seconds", crop_seconds, "Longer training speech is cropped to this at random.")
      .at_least(0.05)
      .at_most(600);
  schema.add("data.min_seconds", min_seconds, "Shorter training and validation files are left out.").at_least(0);
  schema.add("data.min_snr", min_snr, "The lowest SNR of a training mixture, in dB.").at_least(-100).at_most(100);
  schema.add("data.max_snr", max_snr, "The highest; SNRs are drawn uniformly between the two.")
      .at_least(-100)
      .at_most(100);

  augment.declare(schema);

  schema.add("audio.sample_rate", sample_rate, "The model's rate in Hz. Other rates are resampled.")
      .at_least(1000)
      .at_most(192'000)
      .fixed();
  schema.add("audio.window", window, "Samples in a frame. The FFT is the next power of two.")
      .at_least(16)
      .at_most(16'384)
      .fixed();
  schema.add("audio.hop", hop, "Samples between frames.").at_least(8).fixed();

  schema
      .add("model.input", input, {{"normalized", InputKind::normalized}, {"magnitude", InputKind::magnitude}},
           "`normalized` is the spectrum relative to the recent level, so the gain does not depend on the level. "
           "`magnitude` is Deep Xi's input, which works only near the level of the training data.")
      .fixed();
  schema
      .add("model.target", target, {{"xi", Target::xi}, {"mask", Target::mask}},
           "`xi` is Deep Xi's mapped a priori SNR, with the MMSE-LSA gain. `mask` learns the gain itself, in fewer "
           "steps.")
      .fixed();
  schema
      .add("model.network", network,
           {{"resnet", NetworkKind::resnet}, {"mhanet", NetworkKind::mhanet}, {"reslstm", NetworkKind::reslstm}},
           "Dilated convolutions, attention, or LSTMs. The default sizes are the ResNet's.")
      .fixed();
  schema.add("model.blocks", blocks, "Residual blocks.").at_least(1).at_most(1000).fixed();
  schema.add("model.width", width, "Channels between blocks.").at_least(2).at_most(16'384).fixed();
  schema.add("model.bottleneck", bottleneck, "ResNet: channels inside a block.").at_least(2).at_most(16'384).fixed();
  schema.add("model.taps", taps, "ResNet: width of a block's dilated convolution.").at_least(1).at_most(31).fixed();
  schema
      .add("model.max_dilation", max_dilation,
           "ResNet: dilation doubles from block to block up to this, then starts again at 1.")
      .at_least(1)
      .at_most(256)
      .fixed();
  schema.add("model.heads", heads, "MHANet: attention heads.").at_least(1).fixed();
  schema.add("model.feed_forward", feed_forward, "MHANet: channels inside a block's feed-forward part.")
      .at_least(1)
      .at_most(65'536)
      .fixed();
  schema.add("model.positions", positions, "MHANet: rows of the position table, which limit the frames of a crop.")
      .at_least(2)
      .at_most(16'384)
      .fixed();
  schema.add("model.causal", causal, "Whether a frame's gain depends on earlier frames alone.").fixed();

  schema
      .add("loss.error_floor", loss.error_floor,
           "For the `mask` target: the fraction of a mixture's energy that is added to its error, so that mixtures "
           "at extreme SNRs do not dominate.")
      .at_least(0)
      .at_most(1);
  schema
      .add("loss.cross_entropy_weight", loss.cross_entropy_weight,
           "For the `mask` target: the weight of the cross-entropy with the ideal mask, which keeps the mask from "
           "saturating.")
      .at_least(0);

  schema.add_rule({"audio.hop", "audio.window"}, [this] {
    if (hop > window)
      return fmt::format(
          "audio.hop is {}, but must not be larger than audio.window, which is {}; half the window is usual", hop,
          window);
    if (window > 32 * hop)
      return fmt::format(
          "audio.hop is {}, but must be at least 1/32 of audio.window, which is {}; half the window is usual", hop,
          window);
    return std::string();
  });
  schema.add_rule(
      {"model.heads", "model.width", "model.causal", "data.crop_seconds", "model.positions", "model.network"},
      [this]() -> std::string {
        if (network != NetworkKind::mhanet) return "";
        if (!causal) return "MHANet is always causal; leave model.causal out, or choose another model.network";
        if (width % heads != 0)
          return fmt::format("model.width is {}, but must be a multiple of model.heads, which is {}", width, heads);
        if (frames_for(crop_samples()) <= positions) return "";
        return fmt::format("data.crop_seconds is {}, which is {} frames, but model.positions is {}; shorten the crop",
                           crop_seconds, frames_for(crop_samples()), positions);
      });
  schema.add_rule({"data.noisy", "data.noise"}, [this] {
    return std::string(
        noise.empty() || noisy.empty()
            ? ""
            : "data.noise and data.noisy are both set; give noise to mix in, or noisy twins of the speech");
  });
  schema.add_rule({"data.min_snr", "data.max_snr"}, [this] {
    return min_snr <= max_snr
               ? ""
               : fmt::format("data.min_snr is {}, but must not be above data.max_snr, which is {}", min_snr, max_snr);
  });
}

Index Settings::bins() const { return InvertibleStft::fft_size(window) / 2 + 1; }
Index Settings::crop_samples() const { return std::llround(crop_seconds * static_cast<double>(sample_rate)); }
Index Settings::frames_for(Index samples) const { return InvertibleStft::frames_for(samples, window, hop); }

}  // namespace sonant::deepxi
