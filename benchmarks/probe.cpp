// Drives Amazon's APL Core engine from a pipe: one JSON request a line in, one JSON reply a line out.
// Its client is apl_sprites/simulator/amazon.py.

#include <ctime>
#include <iostream>
#include <string>
#include <vector>

#include "apl/apl.h"
#include "apl/component/corecomponent.h"
#include "apl/engine/evaluate.h"
#include "rapidjson/stringbuffer.h"
#include "rapidjson/writer.h"

using namespace apl;
using Json = rapidjson::Value;
using Allocator = rapidjson::Document::AllocatorType;

namespace {

std::vector<std::string> warnings;
std::vector<std::string> sounds;

struct CollectingSession : Session {
    void write(const char*, const char*, const char* text) override { warnings.emplace_back(text); }
};

// Plays nothing: notes what a Video component was told to do.
struct NotingVideoPlayer : MediaPlayer {
    using MediaPlayer::MediaPlayer;
    std::vector<MediaTrack> tracks;
    std::string url() const { return tracks.empty() ? "" : tracks.front().url; }
    void setTrackList(std::vector<MediaTrack> list) override { tracks = std::move(list); }
    void play(ActionRef action) override {
        sounds.push_back("play " + url());
        if (!action.empty()) action.resolve();
    }
    void pause() override { sounds.push_back("pause " + url()); }
    void rewind() override { sounds.push_back("rewind " + url()); }
    void release() override {}
    void halt() override {}
    void next() override {}
    void previous() override {}
    void seek(int) override {}
    void setTrackIndex(int) override {}
    void setAudioTrack(AudioTrack) override {}
};

struct VideoPlayers : MediaPlayerFactory {
    MediaPlayerPtr createPlayer(MediaPlayerCallback callback) override {
        return std::make_shared<NotingVideoPlayer>(std::move(callback));
    }
};

// Plays nothing: notes what SpeakItem was told to say.
struct NotingSpeechPlayer : AudioPlayer {
    using AudioPlayer::AudioPlayer;
    std::string url;
    void setTrack(MediaTrack track) override { url = track.url; }
    void play(ActionRef action) override {
        sounds.push_back("speak " + url);
        if (!action.empty()) action.resolve();
    }
    void pause() override {}
    void release() override {}
};

struct SpeechPlayers : AudioPlayerFactory {
    AudioPlayerPtr createPlayer(AudioPlayerCallback player, SpeechMarkCallback marks) override {
        return std::make_shared<NotingSpeechPlayer>(std::move(player), std::move(marks));
    }
};

double cpuMilliseconds() {
    timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

std::string toText(const Json& value) {
    rapidjson::StringBuffer buffer;
    rapidjson::Writer<rapidjson::StringBuffer, rapidjson::UTF8<>, rapidjson::UTF8<>, rapidjson::CrtAllocator,
                      rapidjson::kWriteNanAndInfFlag> writer(buffer);
    value.Accept(writer);
    return buffer.GetString();
}

double number(const Json& request, const char* key, double otherwise) {
    return request.HasMember(key) ? request[key].GetDouble() : otherwise;
}

std::string text(const Json& request, const char* key, const char* otherwise = "") {
    return request.HasMember(key) ? request[key].GetString() : otherwise;
}

Json toJson(const std::string& value, Allocator& allocator) { return Json(value.c_str(), allocator); }

Json toJson(const Rect& rect, Allocator& allocator) {
    Json edges(rapidjson::kArrayType);
    for (float edge : {rect.getX(), rect.getY(), rect.getWidth(), rect.getHeight()}) edges.PushBack(edge, allocator);
    return edges;
}

// The engine gives an event's type as a number, which differs between its versions, so give the name instead.
Json toJson(const Event& event, Allocator& allocator) {
    Json fields = event.serialize(allocator);
    fields["type"] = toJson(sEventTypeBimap.get(event.getType(), "unknown"), allocator);
    return fields;
}

Json drain(std::vector<std::string>& lines, Allocator& allocator) {
    Json array(rapidjson::kArrayType);
    for (const auto& line : lines) array.PushBack(toJson(line, allocator), allocator);
    lines.clear();
    return array;
}

int countComponents(const ComponentPtr& component) {
    int count = 1;
    for (size_t i = 0; i < component->getChildCount(); i++) count += countComponents(component->getChildAt(i));
    return count;
}

// Appends the displayed components in painting order, each with its place on the screen.
void draw(const ComponentPtr& component, const Transform2D& parent, Rect clip, double opacity, Json& out,
          Allocator& allocator) {
    auto bounds = component->getCalculated(kPropertyBounds).get<Rect>();
    auto matrix = parent * Transform2D::translate(bounds.getX(), bounds.getY()) *
                  component->getCalculated(kPropertyTransform).get<Transform2D>();
    auto box = matrix.calculateAxisAlignedBoundingBox(Rect(0, 0, bounds.getWidth(), bounds.getHeight()));
    clip = clip.intersect(box);
    opacity *= component->getCalculated(kPropertyOpacity).asNumber();

    Json item(rapidjson::kObjectType);
    item.AddMember("type", toJson(CoreComponent::cast(component)->name(), allocator), allocator);
    item.AddMember("id", toJson(component->getId(), allocator), allocator);
    item.AddMember("matrix", matrix.serialize(allocator), allocator);
    item.AddMember("box", toJson(box, allocator), allocator);
    item.AddMember("clip", toJson(clip, allocator), allocator);
    item.AddMember("opacity", opacity, allocator);
    if (component->getType() == kComponentTypeImage)
        item.AddMember("source", component->getCalculated(kPropertySource).serialize(allocator), allocator);
    if (component->getType() == kComponentTypeText)
        item.AddMember("text", toJson(component->getCalculated(kPropertyText).get<StyledText>().getText(), allocator), allocator);
    out.PushBack(item, allocator);

    for (size_t i = 0; i < component->getDisplayedChildCount(); i++)
        draw(component->getDisplayedChildAt(i), matrix, clip, opacity, out, allocator);
}

class Probe {
public:
    void answer(const Json& request, rapidjson::Document& reply) {
        auto& allocator = reply.GetAllocator();
        auto op = text(request, "op");
        events.SetArray();
        eventAllocator = &allocator;
        dirty = 0;

        double started = cpuMilliseconds();
        if (op == "load") load(request);
        if (!root) {
            reply.AddMember("error", "no document is loaded", allocator);
        } else {
            if (op == "load") reply.AddMember("components", countComponents(root->topComponent()), allocator);
            else if (op == "advance") advance(number(request, "ms", 0), number(request, "step", 1000.0 / 60));
            else if (op == "execute") execute(request["commands"]);
            else if (op == "key") key(request);
            else if (op == "pointer") pointer(request);
            else if (op == "cancel") root->cancelExecution();
            else if (op == "eval") eval(request, reply);
            else if (op == "context") reply.AddMember("value", root->serializeVisualContext(allocator), allocator);
            else if (op == "draw") reply.AddMember("value", drawAll(allocator), allocator);
            else reply.AddMember("error", "unknown op", allocator);
            if (!request.HasMember("settle") || request["settle"].GetBool()) settle();
        }
        reply.AddMember("cpu_ms", cpuMilliseconds() - started, allocator);
        reply.AddMember("dirty", dirty, allocator);
        reply.AddMember("events", events, allocator);
        reply.AddMember("sounds", drain(sounds, allocator), allocator);
        reply.AddMember("warnings", drain(warnings, allocator), allocator);
    }

private:
    void load(const Json& request) {
        root = nullptr;
        commands.clear();
        now = 0;
        auto metrics = Metrics().size(number(request, "width", 960), number(request, "height", 480))
                           .dpi(number(request, "dpi", 160))
                           .shape(text(request, "shape", "rectangle"))
                           .mode(text(request, "mode", "hub"));
        auto config = RootConfig().mediaPlayerFactory(std::make_shared<VideoPlayers>())
                          .audioPlayerFactory(std::make_shared<SpeechPlayers>())
                          .set(RootProperty::kUTCTime, number(request, "utc", 0))
                          .set(RootProperty::kLocalTimeAdjustment, number(request, "zone", 0));
        auto content = Content::create(toText(request["document"]), std::make_shared<CollectingSession>(), metrics, config);
        if (!content) return;
        addPackages(*content, request);
        for (size_t i = 0; i < content->getParameterCount(); i++) {
            auto name = content->getParameterAt(i);
            std::string data = "{}";
            if (request.HasMember("datasources")) {
                const auto& sources = request["datasources"];
                if (sources.HasMember(name.c_str())) data = toText(sources[name.c_str()]);
                else if (name == "payload") data = toText(sources);
            }
            content->addData(name, data);
        }
        if (content->isReady()) root = RootContext::create(metrics, content, config);
    }

    static void addPackages(Content& content, const Json& request) {
        for (auto wanted = content.getRequestedPackages(); !wanted.empty(); wanted = content.getRequestedPackages()) {
            for (const auto& package : wanted) {
                auto name = package.reference().name();
                if (request.HasMember("packages") && request["packages"].HasMember(name.c_str()))
                    content.addPackage(package, toText(request["packages"][name.c_str()]));
                else
                    warnings.push_back("the request lacks the imported package " + name);
            }
        }
    }

    void advance(double milliseconds, double step) {
        for (double end = now + milliseconds; now < end;) {
            now = std::min(now + step, end);
            root->updateTime(now);
            settle();
        }
    }

    void execute(const Json& list) {
        commands.emplace_back(new rapidjson::Document());  // The engine keeps pointers into the JSON.
        commands.back()->CopyFrom(list, commands.back()->GetAllocator());
        root->topDocument()->executeCommands(Object(static_cast<const Json&>(*commands.back())), false);
    }

    void key(const Json& request) {
        auto code = text(request, "code");
        Keyboard keyboard(code, text(request, "key", code.c_str()));
        keyboard.repeat(request.HasMember("repeat") && request["repeat"].GetBool());
        root->handleKeyboard(text(request, "type") == "up" ? kKeyUp : kKeyDown, keyboard);
    }

    void pointer(const Json& request) {
        auto type = text(request, "type");
        auto kind = type == "down" ? kPointerDown : type == "up" ? kPointerUp : type == "move" ? kPointerMove : kPointerCancel;
        Point at(number(request, "x", 0), number(request, "y", 0));
        root->handlePointerEvent(PointerEvent(kind, at, number(request, "id", 0), kTouchPointer));
    }

    void eval(const Json& request, rapidjson::Document& reply) {
        auto& allocator = reply.GetAllocator();
        auto component = request.HasMember("componentId") ? root->findComponentById(text(request, "componentId"))
                                                          : root->topComponent();
        if (!component) {
            reply.AddMember("error", "no such component", allocator);
            return;
        }
        auto value = evaluate(*component->getContext(), Object(text(request, "expression")));
        reply.AddMember("value", value.serialize(allocator), allocator);
        reply.AddMember("text", toJson(value.asString(), allocator), allocator);
    }

    Json drawAll(Allocator& allocator) {
        Json items(rapidjson::kArrayType);
        auto size = root->getViewportSize();
        draw(root->topComponent(), Transform2D(), Rect(0, 0, size.getWidth(), size.getHeight()), 1, items, allocator);
        return items;
    }

    // What a view host does each frame: run what is pending, take the events and the changed properties.
    void settle() {
        root->clearPending();
        while (root->hasEvent()) events.PushBack(toJson(root->popEvent(), *eventAllocator), *eventAllocator);
        if (!root->isDirty()) return;
        for (const auto& component : root->getDirty()) dirty += component->getDirty().size();
        root->clearDirty();
    }

    RootContextPtr root;
    std::vector<std::unique_ptr<rapidjson::Document>> commands;
    Json events;
    Allocator* eventAllocator = nullptr;
    double now = 0;
    int dirty = 0;
};

struct Silence : LogBridge {
    void transport(LogLevel, const std::string&) override {}
};

}  // namespace

int main() {
    LoggerFactory::instance().initialize(std::make_shared<Silence>());
    Probe probe;
    for (std::string line; std::getline(std::cin, line);) {
        rapidjson::Document request, reply(rapidjson::kObjectType);
        if (request.Parse<rapidjson::kParseFullPrecisionFlag>(line.c_str()).HasParseError() || !request.IsObject())
            reply.AddMember("error", "the request is not a JSON object", reply.GetAllocator());
        else
            probe.answer(request, reply);
        std::cout << toText(reply) << std::endl;
    }
}
