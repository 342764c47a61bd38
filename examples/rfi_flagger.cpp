// Flags the radio interference in a .npy file of visibilities, with the built-in flagger.
#include <yoke/yoke.hpp>

#include <CLI/CLI.hpp>

#include <cmath>
#include <filesystem>
#include <iostream>

namespace {

using Visibilities = yoke::RfiStream::Visibilities;
using Flags = yoke::RfiStream::Flags;
using InputFlags = yoke::RfiOptions::InputFlags;

struct Options {
    std::string vis;
    std::string flags;
    std::string input_flags;
    yoke::RfiOptions settings;
};

Visibilities load_visibilities(const std::string& path) {
    Visibilities vis = yoke::load_npy<std::complex<float>>(path);
    if (vis.rank() != 2) {
        throw yoke::InvalidArgument{path + " has the shape " + vis.shape().to_string() + ", not channels x baselines"};
    }
    return vis;
}

Flags load_input_flags(const std::string& path, const yoke::Shape& shape) {
    const yoke::Array flags = yoke::load_npy(path);
    if (flags.dtype() != yoke::dtype<bool> && flags.dtype() != yoke::dtype<std::uint8_t>) {
        throw yoke::InvalidArgument{path + " holds " + flags.dtype().name() + ", not bool or uint8"};
    }
    if (const yoke::Shape channels{shape[0]}; flags.shape() != shape && flags.shape() != channels) {
        throw yoke::InvalidArgument{path + " has the shape " + flags.shape().to_string() + ", not " +
                                    shape.to_string() + " or " + channels.to_string()};
    }
    return Flags{flags.reinterpret(yoke::dtype<std::uint8_t>)};
}

void run(const Options& options) {
    if (!std::isfinite(options.settings.sigmas) || options.settings.sigmas <= 0) {
        throw yoke::InvalidArgument{"--sigmas must be a finite number above 0"};
    }
    for (const std::string& input : {options.vis, options.input_flags}) {
        if (std::error_code absent; std::filesystem::equivalent(input, options.flags, absent)) {
            throw yoke::InvalidArgument{"the flags would overwrite the input " + input};
        }
    }
    const Visibilities vis = load_visibilities(options.vis);
    std::optional<Flags> input_flags;
    yoke::RfiOptions settings = options.settings;
    if (!options.input_flags.empty()) {
        input_flags = load_input_flags(options.input_flags, vis.shape());
        settings.input_flags = input_flags->rank() == 1 ? InputFlags::per_channel : InputFlags::per_sample;
    }

    const yoke::Context context{yoke::default_device()};
    const Flags flags{context, vis.shape()};
    if (vis.size() != 0) {
        yoke::RfiStream stream{context, vis.shape(), settings};
        stream.tune(vis, input_flags);
        stream.run(vis, flags, input_flags);
    }
    yoke::save_npy(options.flags, flags);
    std::cout << "Flagged " << std::count(flags.data(), flags.data() + flags.size(), 1) << " of " << flags.size()
              << " samples on " << context.device().info().name << '\n';
}

}  // namespace

int main(int argc, char** argv) try {
    Options options;
    CLI::App app{"Finds radio interference in complex visibilities, each baseline on its own.", "rfi_flagger"};
    app.footer("Example:\n  rfi_flagger vis.npy flags.npy --width 9 --sigmas 7.5");
    app.add_option("VIS", options.vis, "A .npy file of complex64, channels x baselines")->required();
    app.add_option("FLAGS", options.flags, "Where to save the flags, as uint8 of the same shape")->required();
    app.add_option("--input-flags", options.input_flags,
                   "Samples to ignore: bool or uint8, for each channel or sample");
    app.add_option("--width", options.settings.width, "Channels in the median filter, an odd number")
        ->capture_default_str();
    app.add_option("--sigmas", options.settings.sigmas, "The threshold, in standard deviations")->capture_default_str();
    CLI11_PARSE(app, argc, argv);
    run(options);
    return 0;
} catch (const std::exception& error) {
    std::cerr << "rfi_flagger: " << error.what() << '\n';
    return 1;
}
