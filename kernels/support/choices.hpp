// The configurations that built-ins have chosen, so that the store is read once for each device and class of shapes.
#pragma once

#include <yoke/config.hpp>
#include <yoke/device.hpp>

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

namespace yoke::inline v1::kernels {

struct Choice {
    Config config;
    std::string text;
};

class Choices {
public:
    using Key = std::pair<const DeviceInfo*, std::string>;

    static Choices& instance();

    /// Null if there is none yet.
    [[nodiscard]] std::shared_ptr<const Choice> find(const Key& key);
    std::shared_ptr<const Choice> keep(const Key& key, const Config& config);
    void forget(const Key& key);

private:
    std::mutex mutex_;
    std::map<Key, std::shared_ptr<const Choice>> choices_;
};

}  // namespace yoke::inline v1::kernels
